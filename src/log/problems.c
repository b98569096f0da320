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

static char *describe_cut(const struct evl_problem *problem, const char *place)
{
    const char *how = problem->skipped_bytes > 0 ? "inside an event" : "with no end marker";
    if (problem->events_before == 0)
        return g_strdup_printf(
            "the log is cut short at %s, before its first event\n"
            "The program was probably killed before it flushed, or is still running.\n%s",
            place, FLUSH_ADVICE);
    return g_strdup_printf("the log is cut short, %s, at %s\n"
                           "The %" PRIu64 " events before it were read. The program was probably "
                           "killed, or is still running.\n%s",
                           how, place, problem->events_before, FLUSH_ADVICE);
}

static char *describe_problem(const struct evl_problem *problem, uint64_t log_size)
{
    g_autofree char *place = place_of(problem);
    const char *up_to = problem->offset + problem->skipped_bytes < log_size ? "the next sound block"
                                                                            : "the end of the log";
    switch (problem->kind) {
    case EVL_PROBLEM_DAMAGE:
        return g_strdup_printf(
            "the log is damaged at %s; skipped %" PRIu64 " bytes, up to %s\n"
            "Any events in them are missing from the results. If the file was copied, "
            "copy it again.",
            place, problem->skipped_bytes, up_to);
    case EVL_PROBLEM_ZEROS:
        return g_strdup_printf("the log is cut short by zeros at %s; skipped %" PRIu64
                               " bytes, up to %s\n"
                               "A crash or a full disk leaves such zeros. The %" PRIu64
                               " events before them were read.",
                               place, problem->skipped_bytes, up_to, problem->events_before);
    case EVL_PROBLEM_UNPACKING:
        return g_strdup_printf("the compressed data is cut short or damaged after unpacked %s\n"
                               "The %" PRIu64
                               " events before it were read. Its own unpacker may recover "
                               "a few more: zcat FILE | evlog -",
                               place, problem->events_before);
    default:
        return describe_cut(problem, place);
    }
}

GPtrArray *describe_problems(const struct evl_health *health)
{
    GPtrArray *texts = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < min_u64(health->problem_count, EVL_MAX_PROBLEMS); i++)
        g_ptr_array_add(texts, describe_problem(&health->problems[i], health->bytes));
    if (health->problem_count > EVL_MAX_PROBLEMS)
        g_ptr_array_add(texts, g_strdup_printf("it is cut or damaged in %" PRIu64 " more places; "
                                               "%" PRIu64 " bytes were skipped in all",
                                               health->problem_count - EVL_MAX_PROBLEMS,
                                               health->damaged_bytes));
    return texts;
}

void warn_of_problem(const char *name, const struct evl_problem *problem, uint64_t log_size)
{
    g_autofree char *text = describe_problem(problem, log_size);
    print_warning("%s: %s", name, text);
}

void warn_of_problems(const char *name, const struct evl_health *health)
{
    g_autoptr(GPtrArray) texts = describe_problems(health);
    for (guint i = 0; i < texts->len; i++)
        print_warning("%s: %s", name, (const char *)texts->pdata[i]);
}
