/*
 * The second pass: the events of an indexed log in time order. A chunk is loaded when its earliest
 * time comes up, and dropped when it runs out, so memory holds only the chunks that overlap in
 * time. Several merges can read one index at once, from different threads.
 */
#pragma once

#include "read/chunk.h"

enum { EVL_BATCH_SIZE = 2048 };

/*
 * Some events. Their payloads last until the batch is filled again. Batches that share a merge must
 * be filled in rotation, because each holds the chunk that ran out while it was filled.
 */
struct evl_batch {
    struct evl_event events[EVL_BATCH_SIZE];
    size_t count;
    struct evl_loaded_chunk *spent;
};

/* From the top: the time, the chunk's offset to break ties, and the cursor's number. */
__extension__ typedef unsigned __int128 evl_merge_key;

struct evl_cursor {
    const struct evl_event *next, *end;
    struct evl_loaded_chunk *chunk; /* null if the cursor is free */
};

struct evl_merge {
    const struct evl_index *index;
    struct evl_selection selection;
    struct evl_error *error;
    size_t next_chunk;

    /* A tournament: node n holds the lesser of 2n and 2n + 1, and cursor c is leaf `width` + c. */
    evl_merge_key *tree;
    struct evl_cursor *cursors;
    size_t width;
    size_t first_free; /* no cursor before it is free */
    size_t held_size;  /* the bytes of the cursors' chunks */

    struct evl_loaded_chunk *spare;
    struct evl_scratch scratch;
};

void evl_merge_init(struct evl_merge *merge, const struct evl_index *index,
                    struct evl_selection selection, struct evl_error *error);

/* Take back what a batch holds. Every batch needs this before evl_merge_free(). */
void evl_merge_release(struct evl_merge *merge, struct evl_batch *batch);
void evl_merge_free(struct evl_merge *merge);

/* EVL_OK with at least one event; EVL_END; or an error. A new batch must have `spent` null. */
[[nodiscard]] enum evl_status evl_merge_next(struct evl_merge *merge, struct evl_batch *batch);
