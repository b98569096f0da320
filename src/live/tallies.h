/* Counts for a run that may go on for months, so each has a fixed size. */
#pragma once

#include "analysis/distribution.h"
#include "support/output.h"

enum { LENGTH_BOUND_COUNT = 22 };

/* 10 µs, 25 µs, 50 µs, 100 µs and so on. */
extern const uint64_t LENGTH_BOUNDS_NS[LENGTH_BOUND_COUNT];

/* Durations, for percentiles and for an exact histogram; {} is empty. */
struct lengths {
    struct distribution distribution;
    uint64_t counts[LENGTH_BOUND_COUNT]; /* above the bound before, and at most this one */
};

void lengths_add(struct lengths *lengths, uint64_t length_ns);

/* A named table that keeps its first `limit` names. All later ones share the item OTHER_NAME. */
struct roll {
    struct named_table table;
    size_t limit;
    struct output scratch;
};

static constexpr char OTHER_NAME[] = "(other)";

struct roll roll_new(size_t item_size, GDestroyNotify clear, size_t limit);
void roll_free(struct roll *roll);

/* The item's own name is valid UTF-8, and of a modest length. */
void *roll_get(struct roll *roll, struct evl_bytes name);

/* The simplest item. */
struct named_count {
    struct evl_bytes name;
    uint64_t count;
};
