/* The samples of a time profile, from GHC's cost centres or from ghc-stack-profiler. */
#pragma once

#include "model/sites.h"

/* A distinct stack. It lasts as long as its `struct ticks`. */
struct call_stack {
    struct evl_bytes frames; /* as the log has them */
    uint32_t index;          /* in the order of first use */
    GPtrArray *sites;        /* the outermost first, and never empty */
    bool is_truncated;       /* the runtime may have left out its outer frames */
};

/* One sample: what a cap was running. */
struct tick {
    uint64_t time_ns;
    uint32_t cap;
    uint32_t stack; /* its position in `stacks` */
};

/* Feed it through one of the two observers. It tells the ticks in `range`. */
struct ticks {
    struct range range;
    void (*tell)(void *state, const struct tick *tick);
    void *state;

    struct sites *sites;
    struct named_table stacks;
    uint64_t interval_ns; /* 0 if the log does not say */
    uint64_t seen;        /* in the range or not */

    struct stack_messages *messages; /* see stack_profiler.c */
    uint64_t malformed;              /* such messages that could not be read */
};

[[nodiscard]] struct ticks *ticks_new(struct range range);
void ticks_free(struct ticks *ticks);

/* For +RTS -p. Its sites are defined by a later pass. */
extern const struct observer COST_CENTRE_TICK_OBSERVER;

/* For ghc-stack-profiler. It defines its named frames itself, but not its info tables. */
extern const struct observer STACK_PROFILER_OBSERVER;

/* The rest is for those two, which differ in how they fill in a new stack from its bytes. */
typedef void stack_reader(struct ticks *ticks, struct evl_bytes frames, struct call_stack *stack);

void ticks_add(struct ticks *ticks, struct tick tick, struct evl_bytes frames, stack_reader *read);
void stack_messages_free(struct stack_messages *messages);

/* What the log has so far said that a SITE_ANNOTATION is called, or null. */
const char *annotation_name(const struct ticks *ticks, const struct site *site);
