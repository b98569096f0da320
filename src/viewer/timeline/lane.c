#include "viewer/timeline/lane.h"

#include <math.h>

enum { GROUP_BITS = 4, CELLS = LEAVES + (LEAVES >> GROUP_BITS) };

const size_t BLOCK_SIZE = sizeof(struct block) + (CELLS * sizeof(float));

void lane_clear(struct lane *lane)
{
    for (size_t i = 0; lane->blocks && i < lane->segments->count; i++)
        g_free(lane->blocks[i].cells);
    g_free(lane->blocks);
}

size_t lane_size(const struct lane *lane)
{
    size_t size = 0;
    for (size_t i = 0; lane->blocks && i < lane->segments->count; i++)
        size += lane->blocks[i].cells ? BLOCK_SIZE : sizeof(struct block);
    return size;
}

static void paint_leaves(struct lane *lane, struct range range, float value)
{
    struct segment segment = lane->segments->items[lane->segment];
    struct block *block = &lane->blocks[lane->segment];
    if (!block->cells)
        block->cells = g_new0(float, CELLS);
    lane->whole = &block->whole;
    for (uint64_t at_ns = range.from_ns; at_ns < range.to_ns; at_ns = lane->recent.to_ns) {
        uint64_t leaf = (at_ns - segment.from_ns) >> segment.shift;
        lane->recent.from_ns = segment.from_ns + (leaf << segment.shift);
        lane->recent.to_ns = add_capped(lane->recent.from_ns, UINT64_C(1) << segment.shift);
        lane->leaf = &block->cells[leaf];
        lane->group = &block->cells[LEAVES + (leaf >> GROUP_BITS)];

        uint64_t length = min_u64(range.to_ns, lane->recent.to_ns) - at_ns;
        float amount = lane->blend == BLEND_MEAN ? value * (float)(int64_t)length : value;
        blend_into(lane->leaf, lane->blend, amount);
        blend_into(lane->group, lane->blend, amount);
        blend_into(lane->whole, lane->blend, amount);
    }
}

void lane_paint(struct lane *lane, struct range range, float value)
{
    const struct segments *segments = lane->segments;
    struct range extent = segments_extent(segments);
    uint64_t end_ns = range_clamp(extent, range.to_ns);
    for (uint64_t at_ns = range_clamp(extent, range.from_ns); at_ns < end_ns && value != 0;) {
        if (!lane->blocks)
            lane->blocks = g_new0(struct block, segments->count);
        struct segment segment = segments->items[lane->segment];
        if (at_ns < segment.from_ns || at_ns >= segment_end(segment)) {
            lane->segment = segment_at(segments, at_ns);
            segment = segments->items[lane->segment];
        }
        struct block *block = &lane->blocks[lane->segment];
        struct range part = {at_ns, min_u64(end_ns, segment_end(segment))};
        bool reaches_end = part.to_ns == segment_end(segment);
        if (reaches_end)
            block->closing = value;
        if (reaches_end && at_ns == segment.from_ns)
            blend_into(&block->even, lane->blend, value);
        else
            paint_leaves(lane, part, value);
        at_ns = part.to_ns;
    }
}

void lane_hold(struct lane *lane, uint64_t now_ns, float value)
{
    lane_paint(lane, (struct range){lane->sampled_ns, now_ns}, lane->value);
    lane->sampled_ns = now_ns;
    lane->value = value;
}

void lane_spread(struct lane *lane, uint64_t now_ns, uint64_t amount)
{
    struct range range = {lane->sampled_ns, now_ns};
    if (lane->is_resumed) {
        lane_paint(lane, range, lane->value);
    } else if (amount > 0) {
        range.to_ns = max_u64(now_ns, add_capped(range.from_ns, 1));
        lane_paint(lane, range, (float)((double)amount * NS_PER_S / (double)range_length(range)));
    }
    lane->sampled_ns = now_ns;
    lane->is_resumed = false;
}

float lane_closing(const struct lane *lane, size_t segment)
{
    return lane->blocks ? lane->blocks[segment].closing : 0;
}

/* It is inlined for the commonest blend, which is then no longer tested at each cell. */
[[gnu::always_inline]] static inline void read_block(const struct lane *lane, enum blend blend,
                                                     size_t index, struct window window,
                                                     float *columns)
{
    struct segment segment = lane->segments->items[index];
    const struct block *block = &lane->blocks[index];
    /* The coarsest cells that are no longer than a column, as how many bits of leaves they take. */
    unsigned column_bits = window.level - segment.shift;
    unsigned cell_bits = LEAF_BITS;
    const float *cells = &block->whole;
    if (column_bits < LEAF_BITS) {
        cell_bits = column_bits < GROUP_BITS ? 0 : GROUP_BITS;
        cells = block->cells && cell_bits > 0 ? block->cells + LEAVES : block->cells;
    }
    if (!cells && block->even == 0)
        return;

    bool is_mean = blend == BLEND_MEAN;
    float scale = is_mean ? ldexpf(1, -(int)window.level) : 1;
    float even = is_mean ? ldexpf(block->even, (int)cell_bits - (int)column_bits) : block->even;
    /* A column before the window wraps around, and so is past its count. */
    uint64_t column = (segment.from_ns >> window.level) - window.first;
    size_t cell_count = (size_t)LEAVES >> cell_bits;
    size_t step = min_u64(cell_count, UINT64_C(1) << (column_bits - cell_bits));
    for (size_t first = 0; first < cell_count; first += step, column++) {
        if (column >= window.count)
            continue;
        float value = 0;
        for (size_t i = first; cells && i < first + step; i++)
            blend_into(&value, blend, cells[i]);
        value *= scale;
        blend_into(&value, blend, is_mean ? even * (float)step : even);
        blend_into(&columns[column], blend, value);
    }
}

void lane_read(const struct lane *lane, struct window window, float *columns)
{
    if (!lane->blocks)
        return;
    struct range extent = window_extent(window);
    size_t last = segment_at(lane->segments, extent.to_ns - 1);
    for (size_t i = segment_at(lane->segments, extent.from_ns); i <= last; i++) {
        if (lane->segments->items[i].shift > window.level)
            continue;
        if (lane->blend == BLEND_MEAN)
            read_block(lane, BLEND_MEAN, i, window, columns);
        else
            read_block(lane, lane->blend, i, window, columns);
    }
}
