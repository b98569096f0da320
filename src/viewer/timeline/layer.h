/*
 * Some tracks, painted in one run of the model. A layer of the index covers the whole log. For
 * columns finer than its leaves, the model is run again over a few segments, into a layer of
 * detail.
 */
#pragma once

#include "viewer/timeline/tracks.h"

/* A bar narrower than this many columns is shown only by its lane. */
enum { NARROWEST_BAR = 4 };

/* One interval by itself: a run, a wait, a collection or a span. What does not apply is 0. */
struct bar {
    struct range range;
    struct evl_bytes text; /* a thread's label, or a span's name */
    const char *note;      /* a literal */
    uint64_t copied_bytes;
    uint32_t thread;
    uint32_t waker;
    uint16_t cap; /* the waker's, the thread's or the leader's */
    uint8_t lane;
    uint8_t generation; /* one more than it is */
};

struct track {
    struct track_id id;
    struct lane lanes[MAX_LANES];
    GArray *bars;           /* in the order of their ends */
    struct evl_bytes label; /* of a thread; may be null */
};

struct layer {
    struct segments segments;
    uint64_t from_ns; /* where painting starts */
    GHashTable *tracks;
    GStringChunk *texts;

    /* The index keeps the bars that cross a segment's end, or last at least this many leaves. */
    uint64_t kept_leaves;
    size_t bar_count;
    size_t recent_segment;

    /* A layer of detail has the other bars. */
    const struct layer *index;
};

/* It copies the segments. */
[[nodiscard]] struct layer *layer_of_index(const struct segments *segments, uint64_t from_ns);

/* With columns of 2^level ns over `range`, to be painted from the start of one of the index's
 * segments. */
[[nodiscard]] struct layer *layer_of_detail(const struct layer *index, size_t first_segment,
                                            struct range range, unsigned level);
void layer_free(struct layer *layer);

/* The track is made if need be, and stays where it is. */
struct track *layer_track(struct layer *layer, struct track_id id);

/* Null if there is none. */
const struct track *layer_find(const struct layer *layer, struct track_id id);

/* By kind and then by number. */
[[nodiscard]] GPtrArray *layer_list(const struct layer *layer);

/* Paint the samples that still hold. For a layer of detail, `end_ns` is the end of a segment. */
void layer_finish(struct layer *layer, uint64_t end_ns);

bool layer_wants_bar_slowly(struct layer *layer, struct range range);

/* The range is the true one, unless the model's range has cut its end. */
static inline bool layer_wants_bar(struct layer *layer, struct range range)
{
    struct segment segment = layer->segments.items[layer->recent_segment];
    uint64_t leaves = (range.to_ns - range.from_ns) >> segment.shift;
    bool is_inside = range.from_ns >= segment.from_ns &&
                     (range.to_ns - segment.from_ns) >> segment.shift < LEAVES;
    if (LIKELY(is_inside && leaves < NARROWEST_BAR && segment.shift > 0))
        return false;
    return layer_wants_bar_slowly(layer, range);
}

/* Its text is copied. */
void layer_add_bar(struct layer *layer, struct track *track, struct bar bar);

/* About how many bytes it takes. */
size_t track_size(const struct track *track);

/* Append the track's bars that show in a window. */
void track_read_bars(const struct track *track, struct window window, GArray *bars);
