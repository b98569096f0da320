/* One quantity over time, kept for each leaf, each group of leaves and each whole segment. */
#pragma once

#include "viewer/timeline/segments.h"

/* How a column sums up what was painted in it. */
enum blend : uint8_t {
    BLEND_MEAN, /* over its time: for shares, rates and counts */
    BLEND_PEAK,
    BLEND_BITS, /* the "or" of small whole numbers */
};

static inline void blend_into(float *cell, enum blend blend, float value)
{
    if (blend == BLEND_MEAN)
        *cell += value;
    else if (blend == BLEND_PEAK)
        *cell = MAX(*cell, value);
    else
        *cell = (float)((int)*cell | (int)value);
}

/* Columns that each last 2^level ns. The first begins at `first` times that. */
struct window {
    unsigned level;
    uint64_t first;
    size_t count;
};

static inline struct range window_extent(struct window window)
{
    uint64_t last_ns = (window.first + window.count - 1) << window.level;
    return (struct range){window.first << window.level,
                          add_capped(last_ns, UINT64_C(1) << window.level)};
}

struct block {
    float whole;
    float even;    /* what covers all of the segment, and is in neither `whole` nor `cells` */
    float closing; /* what was painted across the segment's end */
    float *cells;  /* its leaves, and then their groups; null if they are all 0 */
};

/* How many bytes a lane takes for a segment, at most. */
extern const size_t BLOCK_SIZE;

struct lane {
    const struct segments *segments;
    enum blend blend;
    struct block *blocks; /* by segment; null until something is painted */

    /* The leaf that was painted last, and its cells. */
    struct range recent;
    float *leaf, *group, *whole;
    size_t segment;

    /* For a lane of samples: the last one. */
    uint64_t sampled_ns;
    float value;
    bool is_resumed; /* there has been none since a checkpoint, and `value` is the one across it */
};

void lane_clear(struct lane *lane);
size_t lane_size(const struct lane *lane);

/* What lies outside the segments is dropped. */
void lane_paint(struct lane *lane, struct range range, float value);

/* lane_paint() with a value of 1, for BLEND_MEAN. */
static inline void lane_cover(struct lane *lane, struct range range)
{
    if (UNLIKELY(range.from_ns < lane->recent.from_ns || range.to_ns >= lane->recent.to_ns)) {
        lane_paint(lane, range, 1);
        return;
    }
    float length = (float)(int64_t)(range.to_ns - range.from_ns);
    *lane->leaf += length;
    *lane->group += length;
    *lane->whole += length;
}

/* For BLEND_BITS. */
static inline void lane_mark(struct lane *lane, uint64_t time_ns, unsigned bit)
{
    if (UNLIKELY(time_ns < lane->recent.from_ns || time_ns >= lane->recent.to_ns)) {
        lane_paint(lane, (struct range){time_ns, add_capped(time_ns, 1)}, (float)bit);
    } else if (!((int)*lane->leaf & (int)bit)) {
        blend_into(lane->leaf, BLEND_BITS, (float)bit);
        blend_into(lane->group, BLEND_BITS, (float)bit);
        blend_into(lane->whole, BLEND_BITS, (float)bit);
    }
}

/* A sample whose value holds until the next one. */
void lane_hold(struct lane *lane, uint64_t now_ns, float value);

/* A sample of what has happened since the one before, which is painted as a rate per second. */
void lane_spread(struct lane *lane, uint64_t now_ns, uint64_t amount);

float lane_closing(const struct lane *lane, size_t segment);

/* Blend into `columns` the segments whose leaves are no longer than they are. */
void lane_read(const struct lane *lane, struct window window, float *columns);
