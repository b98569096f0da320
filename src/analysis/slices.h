/* A span of time cut into equal slices, for charts and for locating evidence. */
#pragma once

#include "model/facts.h"

enum { SLICE_COUNT = 64 };

struct slicing {
    struct range span;
    uint64_t length_ns; /* of each slice; the last ones may be shorter */
};

static inline struct slicing slicing_of(struct range span)
{
    return (struct slicing){span, (range_length(span) / SLICE_COUNT) + 1};
}

static inline size_t slice_at(struct slicing slicing, uint64_t time_ns)
{
    return (range_clamp(slicing.span, time_ns) - slicing.span.from_ns) / slicing.length_ns;
}

static inline struct range slice_range(struct slicing slicing, size_t index)
{
    uint64_t from_ns = add_capped(slicing.span.from_ns, index * slicing.length_ns);
    return (struct range){range_clamp(slicing.span, from_ns),
                          range_clamp(slicing.span, add_capped(from_ns, slicing.length_ns))};
}

/* An amount of time in each slice; {} is empty. */
struct sliced_time {
    uint64_t ns[SLICE_COUNT];
    size_t last_used;
    struct range last_range;
};

void sliced_time_add_slowly(struct sliced_time *time, struct slicing slicing, struct range range,
                            uint64_t weight);

/* Add `weight` times each nanosecond of a range. */
static inline void sliced_time_add(struct sliced_time *time, struct slicing slicing,
                                   struct range range, uint64_t weight)
{
    if (LIKELY(range.from_ns >= time->last_range.from_ns && range.to_ns <= time->last_range.to_ns))
        time->ns[time->last_used] += (range.to_ns - range.from_ns) * weight;
    else
        sliced_time_add_slowly(time, slicing, range, weight);
}

uint64_t sliced_time_total(const struct sliced_time *time);

/* The stretch that holds the middle nine tenths of the total. */
struct range sliced_time_extent(const struct sliced_time *time, struct slicing slicing);
