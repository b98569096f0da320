#include "viewer/timeline/segments.h"

/* Half of a chunk's bytes are taken to be at its earliest time, and half at its latest. */
struct weight {
    uint64_t time_ns;
    uint64_t bytes_before;
};

struct plan {
    const struct weight *weights;
    struct range span; /* inclusive */
    uint64_t most_bytes;
    GArray *segments;
};

static int by_time(const void *a, const void *b)
{
    return compare_u64(((const struct weight *)a)->time_ns, ((const struct weight *)b)->time_ns);
}

/* In time order, and with one more that has the total. */
static struct weight *weigh(const struct evl_index *index)
{
    size_t count = 2 * index->chunk_count;
    struct weight *weights = g_new0(struct weight, count + 1);
    for (size_t i = 0; i < index->chunk_count; i++) {
        const struct evl_chunk *chunk = &index->chunks[i];
        weights[2 * i] = (struct weight){chunk->earliest_ns, chunk->size / 2};
        weights[(2 * i) + 1] = (struct weight){chunk->latest_ns, chunk->size / 2};
    }
    qsort(weights, count, sizeof *weights, by_time);
    uint64_t total = 0;
    for (size_t i = 0; i <= count; i++) {
        uint64_t bytes = weights[i].bytes_before;
        weights[i].bytes_before = total;
        total += bytes;
    }
    return weights;
}

/* Divide the 2^bits ns from `from_ns`, which hold the weights from `first` up to `end`. */
/* NOLINTNEXTLINE(misc-no-recursion): at most 64 deep */
static void divide(const struct plan *plan, uint64_t from_ns, unsigned bits, size_t first,
                   size_t end)
{
    uint64_t last_ns = from_ns + (UINT64_MAX >> (64 - bits));
    if (last_ns < plan->span.from_ns || from_ns > plan->span.to_ns)
        return;
    uint64_t middle_ns = from_ns + (UINT64_C(1) << (bits - 1));
    bool fits_in_half = plan->span.to_ns < middle_ns || plan->span.from_ns >= middle_ns;
    uint64_t bytes = plan->weights[end].bytes_before - plan->weights[first].bytes_before;
    if (bits == LEAF_BITS || (bits < 64 && bytes <= plan->most_bytes && !fits_in_half)) {
        g_array_append_val(plan->segments, ((struct segment){from_ns, bits - LEAF_BITS}));
        return;
    }
    size_t middle = first;
    while (middle < end && plan->weights[middle].time_ns < middle_ns)
        middle++;
    divide(plan, from_ns, bits - 1, first, middle);
    divide(plan, middle_ns, bits - 1, middle, end);
}

struct segments segments_of_log(const struct evl_index *index, uint64_t most_bytes)
{
    g_autofree struct weight *weights = weigh(index);
    struct plan plan = {
        .weights = weights,
        .span = {index->earliest_ns, index->latest_ns},
        .most_bytes = most_bytes,
        .segments = g_array_new(false, false, sizeof(struct segment)),
    };
    divide(&plan, 0, 64, 0, 2 * index->chunk_count);
    size_t count = plan.segments->len;
    return (struct segments){(void *)g_array_free(plan.segments, false), count};
}

struct segments segments_covering(struct range range, unsigned shift)
{
    unsigned bits = shift + LEAF_BITS;
    uint64_t first = range.from_ns >> bits;
    size_t count = ((range.to_ns - 1) >> bits) - first + 1;
    struct segments segments = {g_new(struct segment, count), count};
    for (size_t i = 0; i < count; i++)
        segments.items[i] = (struct segment){(first + i) << bits, shift};
    return segments;
}

size_t segment_at(const struct segments *segments, uint64_t time_ns)
{
    size_t low = 0;
    for (size_t high = segments->count; high - low > 1;) {
        size_t middle = (low + high) / 2;
        if (segments->items[middle].from_ns <= time_ns)
            low = middle;
        else
            high = middle;
    }
    return low;
}
