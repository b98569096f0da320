/*
 * The first of the two passes that give time order. It cuts the log into chunks of sound events,
 * and notes the times and the ids in each. It trusts nothing that block markers say of time.
 */
#pragma once

#include "read/scanner.h"

/* A stretch of the log that has only events and block markers. It starts with an event. */
struct evl_chunk {
    uint64_t offset;
    uint64_t earliest_ns, latest_ns;
    struct evl_id_set ids;
    uint32_t size;
    uint16_t first_cap;
    uint8_t header; /* an index into the scanner's */
};

/* For sorting, by their earliest times. */
int evl_compare_chunks(const void *a, const void *b);

struct evl_index {
    struct evl_scanner *scanner;
    struct evl_chunk *chunks; /* by their earliest time, once the index is whole */
    size_t chunk_count, chunk_capacity;

    /* Of the whole log. The times are 0 if it has no events. */
    uint64_t earliest_ns, latest_ns;
    struct evl_id_set ids;
    uint64_t *cap_latest_ns; /* by cap: the time of its last event */
    size_t cap_count, cap_capacity;
    bool has_overlapping_streams; /* a later one goes well back into an earlier one's time */
    uint64_t streams, earlier_streams_ns;

    /* Of the last chunk, while it grows. */
    bool chunk_is_open;
    uint64_t stretch;
    uint64_t blocks_before;
    bool seen[EVL_ID_COUNT];
};

[[nodiscard]] enum evl_status evl_index_init(struct evl_index *index, struct evl_scanner *scanner);
void evl_index_free(struct evl_index *index);

/* Finish an index with a whole one of the rest of the log. EVL_END, or an error. */
[[nodiscard]] enum evl_status evl_index_append(struct evl_index *index,
                                               const struct evl_index *rest);

/* A whole index of the events that `index` has so far. EVL_END, or an error. */
[[nodiscard]] enum evl_status evl_index_copy(struct evl_index *copy, const struct evl_index *index);

/* Index a little more. EVL_OK if there may be more; EVL_END; EVL_AGAIN; or an error. */
[[nodiscard]] enum evl_status evl_index_extend(struct evl_index *index);
