/* One chunk of an indexed log, read into memory and sorted by time. */
#pragma once

#include "read/index.h"

/* Which events are wanted: those from `from_ns` to `to_ns` inclusive, with one of these ids. */
struct evl_selection {
    uint64_t from_ns, to_ns;
    struct evl_id_set ids;
};

struct evl_selection evl_select_all(void);

static inline bool evl_selection_has(const struct evl_selection *selection,
                                     const struct evl_event *event)
{
    return event->time_ns >= selection->from_ns && event->time_ns <= selection->to_ns &&
           evl_id_set_has(&selection->ids, event->id);
}

bool evl_selection_meets(const struct evl_selection *selection, const struct evl_chunk *chunk);

/* {} is empty. Its arrays are reused from one load to the next. */
struct evl_loaded_chunk {
    struct evl_event *events;
    size_t count, capacity;
    uint8_t *bytes;
    size_t size, byte_capacity;
    struct evl_loaded_chunk *next; /* for whoever keeps a list of these */
};

/* Room for sorting, which any number of chunks can share; {} is empty. */
struct evl_scratch {
    struct evl_event *events;
    size_t capacity;
};

[[nodiscard]] enum evl_status evl_chunk_load(struct evl_loaded_chunk *loaded,
                                             const struct evl_index *index,
                                             const struct evl_chunk *chunk,
                                             const struct evl_selection *selection,
                                             struct evl_scratch *scratch, struct evl_error *error);
