#include "log/problems.h"

#include "support/message.h"
#include "support/units.h"

#include <glib.h>
#include <inttypes.h>

static const char FLUSH_ADVICE[] =
    "To lose less, run it with +RTS --eventlog-flush-interval=1 (GHC 9.2 or later).";

/* Such as "byte 1048571 (cap 2, 3.204000s)". */
static char *place_of(const struct evl_problem *problem)
{
    if (problem->events_before == 0)
        return g_strdup_printf("byte %" PRIu64, problem->offset);
    struct figure time = format_moment(problem->time_ns);
    if (problem->cap == EVL_NO_CAP)
        return g_strdup_printf("byte %" PRIu64 " (%s)", problem->offset, time.text);
    return g_strdup_printf("byte %" PRIu64 " (cap %u, %s)", problem->offset, problem->cap,
                           time.text);
}

static void warn_of_cut(const char *name, const struct evl_problem *problem, const char *place)
{
    const char *how = problem->skipped_bytes > 0 ? "inside an event" : "with no end marker";
    if (problem->events_before == 0)
        print_warning("%s: the log is cut short at %s, before its first event\n"
                      "The program was probably killed before it flushed, or is still running.\n%s",
                      name, place, FLUSH_ADVICE);
    else
        print_warning("%s: the log is cut short, %s, at %s\n"
                      "The %" PRIu64 " events before it were read. The program was probably "
                      "killed, or is still running.\n%s",
                      name, how, place, problem->events_before, FLUSH_ADVICE);
}

void warn_of_problem(const char *name, const struct evl_problem *problem, uint64_t log_size)
{
    g_autofree char *place = place_of(problem);
    const char *up_to = problem->offset + problem->skipped_bytes < log_size ? "the next sound block"
                                                                            : "the end of the log";
    switch (problem->kind) {
    case EVL_PROBLEM_CUT:
        warn_of_cut(name, problem, place);
        break;
    case EVL_PROBLEM_DAMAGE:
        print_warning("%s: the log is damaged at %s; skipped %" PRIu64 " bytes, up to %s\n"
                      "Any events in them are missing from the results. If the file was copied, "
                      "copy it again.",
                      name, place, problem->skipped_bytes, up_to);
        break;
    case EVL_PROBLEM_ZEROS:
        print_warning("%s: the log is cut short by zeros at %s; skipped %" PRIu64 " bytes, up to "
                      "%s\nA crash or a full disk leaves such zeros. The %" PRIu64
                      " events before them were read.",
                      name, place, problem->skipped_bytes, up_to, problem->events_before);
        break;
    case EVL_PROBLEM_UNPACKING:
        print_warning("%s: the compressed data is cut short or damaged after unpacked %s\n"
                      "The %" PRIu64 " events before it were read. Its own unpacker may recover "
                      "a few more: zcat FILE | evlog -",
                      name, place, problem->events_before);
        break;
    }
}

void warn_of_problems(const char *name, const struct evl_health *health)
{
    for (size_t i = 0; i < min_u64(health->problem_count, EVL_MAX_PROBLEMS); i++)
        warn_of_problem(name, &health->problems[i], health->bytes);
    if (health->problem_count > EVL_MAX_PROBLEMS)
        print_warning("%s: it is cut or damaged in %" PRIu64 " more places; %" PRIu64
                      " bytes were skipped in all",
                      name, health->problem_count - EVL_MAX_PROBLEMS, health->damaged_bytes);
}
