/* Ticky-ticky counters: what each one is, whichever layout defined it, and its increments. */
#pragma once

#include "model/sites.h"

struct ticky_counter {
    uint64_t address;
    uint32_t index; /* in the order of first mention */

    /* Definitions often come after the samples. Until then, the name is the address. */
    bool is_defined;
    uint16_t arity;
    struct evl_bytes name;
    const struct site *site; /* its info table; null in GHC 9.2 */

    /* A letter for the kind of each; null if the log does not say. */
    struct evl_bytes arguments, free_variables;
};

/* What was counted since the counter's sample before. */
struct ticky_counts {
    uint64_t entries;
    uint64_t allocated_bytes; /* by the closure's code */
    uint64_t closure_bytes;   /* for instances of the closure itself */
};

/* Feed it the whole log through TICKY_OBSERVER. It tells the samples in `range`. */
struct ticky_counters {
    struct range range;
    void (*tell)(void *state, const struct ticky_counter *counter, struct ticky_counts counts);
    void *state;

    GPtrArray *all;
    GHashTable *by_address;
    struct sites *sites;
};

[[nodiscard]] struct ticky_counters *ticky_counters_new(struct range range);
void ticky_counters_free(struct ticky_counters *counters);

extern const struct observer TICKY_OBSERVER;
