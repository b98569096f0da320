#include "support/limits.h"

#include "support/message.h"
#include "support/units.h"

#include <glib.h>
#include <inttypes.h>
#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

uint64_t limit_values[LIMIT_COUNT] = {
    [LIMIT_CAPS] = 1024,
    [LIMIT_PROCESSES] = 1024,
    [LIMIT_THREADS] = 5'000'000,
    [LIMIT_NAMES] = 10'000'000,
    [LIMIT_NAME_BYTES] = 2'000'000'000,
    [LIMIT_OPEN_SPANS] = 10'000'000,
    [LIMIT_SPAN_DEPTH] = 5'000'000,
    [LIMIT_STACK_DEPTH] = 1'000'000,
};

static const struct {
    const char *key, *things;
    bool outlasts_cut; /* a cut keeps the events that declare them */
} LIMITS[LIMIT_COUNT] = {
    [LIMIT_CAPS] = {"caps", "caps", true},
    [LIMIT_PROCESSES] = {"processes", "processes", true},
    [LIMIT_THREADS] = {"threads", "live threads"},
    [LIMIT_NAMES] = {"names", "distinct names of one kind"},
    [LIMIT_NAME_BYTES] = {"name_bytes", "bytes in the distinct names of one kind"},
    [LIMIT_OPEN_SPANS] = {"open_spans", "open spans"},
    [LIMIT_SPAN_DEPTH] = {"span_depth", "spans inside each other"},
    [LIMIT_STACK_DEPTH] = {"stack_depth", "frames in a call stack"},
};

static struct {
    const char *_Atomic name;
    _Atomic uint64_t time_ns;
} place;

static const char *_Atomic memory_advice =
    "Allow it more memory, or take a part of the log with: evlog cut";

static void change_limit(char *setting)
{
    char *equals = strchr(setting, '=');
    g_autofree char *key = g_strndup(setting, strcspn(setting, "="));
    g_strstrip(key);
    g_autoptr(GString) keys = g_string_new(nullptr);
    for (enum limit limit = 0; limit < LIMIT_COUNT; limit++) {
        if (equals && strcmp(key, LIMITS[limit].key) == 0 &&
            parse_count(g_strstrip(equals + 1), &limit_values[limit]))
            return;
        g_string_append_printf(keys, "%s%s", limit > 0 ? ", " : "", LIMITS[limit].key);
    }
    fail_usage("EVLOG_LIMITS: \"%s\" is not like caps=4096\nThe limits are: %s", setting,
               keys->str);
}

static void *read_environment(void *)
{
    const char *text = getenv("EVLOG_LIMITS");
    g_auto(GStrv) settings = g_strsplit(text ? text : "", ",", 0);
    for (char **setting = settings; *setting; setting++)
        change_limit(*setting);
    return nullptr;
}

void note_log(const char *name)
{
    static GOnce once = G_ONCE_INIT;
    g_once(&once, read_environment, nullptr);
    place.name = g_intern_string(name);
    note_time(0);
}

void note_time(uint64_t time_ns)
{
    atomic_store_explicit(&place.time_ns, time_ns, memory_order_relaxed);
}

void fail_at_limit(enum limit limit)
{
    struct figure moment = format_moment(place.time_ns);
    uint64_t most = limit_values[limit];
    g_autofree char *cut = g_strdup_printf(
        "\nOr take the part before that: evlog cut --to %s FILE -o OUT", moment.text);
    fail("%s: after %s it passes the limit of %s %s\n"
         "If you have the memory, raise the limit: EVLOG_LIMITS=%s=%" PRIu64 "%s",
         place.name ? place.name : "the log", moment.text, format_count(most).text,
         LIMITS[limit].things, LIMITS[limit].key, add_capped(most, most),
         LIMITS[limit].outlasts_cut ? "" : cut);
}

void note_memory_advice(const char *advice)
{
    memory_advice = advice;
}

static atomic_bool is_out_of_memory;

static void tell_of_memory(void)
{
    if (!is_out_of_memory)
        return;
    hide_progress();
    if (place.name)
        fprintf(stderr, "evlog: error: %s: out of memory\n  %s\n", place.name, memory_advice);
    else
        fputs("evlog: error: out of memory\n", stderr);
}

/* Being registered first, it runs last, when no pager or screen can hide the message. */
[[gnu::constructor]] static void arrange_to_tell_of_memory(void)
{
    atexit(tell_of_memory);
}

void fail_for_memory(void)
{
    static thread_local bool is_leaving;
    if (is_leaving) {
        tell_of_memory();
        _exit(EXIT_FAILED);
    }
    is_leaving = true;
    /* Threads run out together, and only one may call exit(). */
    while (atomic_exchange(&is_out_of_memory, true))
        pause();
    exit(EXIT_FAILED);
}
