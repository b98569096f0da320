/*
 * Limits on what a log can make the program hold, and the end of a program that has passed one, or
 * run out of memory. docs/limits.md lists them, with the reader's own.
 */
#pragma once

#include "base/util.h"

enum limit : uint8_t {
    LIMIT_CAPS,
    LIMIT_PROCESSES,
    LIMIT_THREADS,
    LIMIT_NAMES,
    LIMIT_NAME_BYTES,
    LIMIT_OPEN_SPANS,
    LIMIT_SPAN_DEPTH,
    LIMIT_STACK_DEPTH,
    LIMIT_COUNT,
};

extern uint64_t limit_values[LIMIT_COUNT];

[[noreturn, gnu::cold]] void fail_at_limit(enum limit limit);

/* Call it where a table grows, with the size that it is about to have. */
static inline void check_limit(enum limit limit, uint64_t amount)
{
    if (UNLIKELY(amount > limit_values[limit]))
        fail_at_limit(limit);
}

/* Say which log is being read, for the messages. The first call reads $EVLOG_LIMITS. */
void note_log(const char *name);

/* And how far the reading has come. */
void note_time(uint64_t time_ns);

/* What to do about a lack of memory, if cutting the log would not help. */
void note_memory_advice(const char *advice);

/* End the program with a message. It allocates nothing. */
[[noreturn]] void fail_for_memory(void);
