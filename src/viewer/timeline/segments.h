/*
 * A log's time, cut into segments that each hold about as many events. A segment's length is a
 * power of two, and its start a multiple of that, as is true of the page's columns. So a column is
 * either made of whole leaves of segments, or lies inside one.
 */
#pragma once

#include "model/facts.h"
#include "read/index.h"

enum { LEAF_BITS = 8, LEAVES = 1 << LEAF_BITS, MAX_LEAF_SHIFT = 63 - LEAF_BITS };

struct segment {
    uint64_t from_ns;
    unsigned shift; /* each of its LEAVES lasts 2^shift ns */
};

/* They follow each other without a gap, and there is at least one. */
struct segments {
    struct segment *items;
    size_t count;
};

static inline uint64_t segment_end(struct segment segment)
{
    return add_capped(segment.from_ns, (uint64_t)LEAVES << segment.shift);
}

static inline struct range segments_extent(const struct segments *segments)
{
    return (struct range){segments->items[0].from_ns,
                          segment_end(segments->items[segments->count - 1])};
}

/* For a whole log, with up to about `most_bytes` of it in each. Free `items` with g_free(). */
struct segments segments_of_log(const struct evl_index *index, uint64_t most_bytes);

/* Those with leaves of 2^shift ns that cover a range, which is not empty. */
struct segments segments_covering(struct range range, unsigned shift);

/* The position of the one that holds a time, or else of the nearest. */
size_t segment_at(const struct segments *segments, uint64_t time_ns);
