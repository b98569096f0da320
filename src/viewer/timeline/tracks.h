/* The kinds of row that the timeline has, and their lanes. */
#pragma once

#include "viewer/timeline/lane.h"

/* In the order of the page. */
enum track_kind : uint8_t {
    TRACK_ACTIVITY, /* the sum of the caps */
    TRACK_GC,
    TRACK_NONMOVING,
    TRACK_EVENTS, /* those of no cap, and markers */
    TRACK_CAP,
    TRACK_HEAP,       /* one for each process */
    TRACK_ALLOCATION, /* the sum of the next */
    TRACK_CAP_ALLOCATION,
    TRACK_SPANS, /* one for each row */
    TRACK_SPARKS_MADE,
    TRACK_SPARKS_USED,
    TRACK_SPARK_POOL,
    TRACK_THREAD,
    TRACK_GROUP,
    TRACK_KIND_COUNT,
};

/* A cap's first lanes are its states, and a thread's or a group's lanes are the threads' states. */
enum { LANE_CAP_INSTANTS = CAP_IDLE, MAX_LANES = THREAD_STATE_COUNT };
enum { LANE_PAUSED, LANE_LONGEST_PAUSE };
enum { LANE_MARKING, LANE_SWEEPING };
enum { LANE_HEAP_SIZE, LANE_HEAP_BLOCKS, LANE_HEAP_LIVE };
enum { LANE_MEAN_POOL, LANE_LARGEST_POOL };

/* How a lane is painted. */
enum lane_source : uint8_t { FROM_INTERVALS, FROM_HELD_SAMPLES, FROM_SPREAD_SAMPLES };

struct lane_type {
    const char *name;
    enum blend blend;
    enum lane_source source;
};

struct track_type {
    const char *name;
    bool is_numbered;
    enum track_kind sum_of; /* TRACK_ACTIVITY, which is 0, if it is not a sum */
    struct lane_type lanes[MAX_LANES];
};

extern const struct track_type TRACK_TYPES[TRACK_KIND_COUNT];

static inline size_t lane_count(enum track_kind kind)
{
    size_t count = 0;
    while (count < MAX_LANES && TRACK_TYPES[kind].lanes[count].name)
        count++;
    return count;
}

/* The page knows a track by a name such as "gc" or "cap-3". */
struct track_id {
    enum track_kind kind;
    uint32_t number;
};

/* For sorting: by kind, and then by number. */
int compare_track_ids(const void *a, const void *b);

[[nodiscard]] char *track_id_text(struct track_id id);
[[nodiscard]] bool parse_track_id(const char *text, struct track_id *id);

/* The kinds of event that are drawn as ticks: a bit for each. The page has their names. */
enum instant : uint16_t {
    INSTANT_NONE = 0,
    INSTANT_MARKER = 1 << 0,
    INSTANT_MESSAGE = 1 << 1,
    INSTANT_SHUTDOWN = 1 << 2,
    INSTANT_GC_REQUEST = 1 << 3,
    INSTANT_MIGRATION = 1 << 4,
    INSTANT_NEW_THREAD = 1 << 5,
    INSTANT_WAKEUP = 1 << 6,
    INSTANT_SPARK = 1 << 7,
    INSTANT_SAMPLE = 1 << 8,
};
