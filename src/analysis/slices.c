#include "analysis/slices.h"

void sliced_time_add_slowly(struct sliced_time *time, struct slicing slicing, struct range range,
                            uint64_t weight)
{
    for (size_t i = slice_at(slicing, range.from_ns); i <= slice_at(slicing, range.to_ns); i++) {
        struct range slice = slice_range(slicing, i);
        struct range part = {range_clamp(slice, range.from_ns), range_clamp(slice, range.to_ns)};
        time->ns[i] += range_length(part) * weight;
        time->last_used = i;
        time->last_range = slice;
    }
}

uint64_t sliced_time_total(const struct sliced_time *time)
{
    uint64_t total = 0;
    for (size_t i = 0; i < SLICE_COUNT; i++)
        total = add_capped(total, time->ns[i]);
    return total;
}

struct range sliced_time_extent(const struct sliced_time *time, struct slicing slicing)
{
    uint64_t margin = sliced_time_total(time) / 20;
    size_t first = 0;
    size_t last = SLICE_COUNT - 1;
    for (uint64_t passed = 0; first < last && passed + time->ns[first] <= margin; first++)
        passed += time->ns[first];
    for (uint64_t passed = 0; last > first && passed + time->ns[last] <= margin; last--)
        passed += time->ns[last];
    return (struct range){slice_range(slicing, first).from_ns, slice_range(slicing, last).to_ns};
}
