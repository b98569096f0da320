#include "read/merge.h"

#include <inttypes.h>

static constexpr evl_merge_key NO_EVENT = ~(evl_merge_key)0;

/* Of a key's lower half. That leaves 44 bits for offsets, which are in steps of 8 bytes or more. */
static constexpr int CURSOR_BITS = 20;
static constexpr size_t MAX_CURSORS = (size_t)1 << CURSOR_BITS;

/* Loaded, this much of a log takes up to five times as much memory. */
static constexpr size_t MOST_HELD_SIZE = 512 * MIB;

static inline evl_merge_key key_of(uint64_t time_ns, uint64_t lower_half)
{
    return ((evl_merge_key)time_ns << 64) | lower_half;
}

static inline uint64_t time_of(evl_merge_key key)
{
    return (uint64_t)(key >> 64);
}

static inline evl_merge_key lesser(evl_merge_key a, evl_merge_key b)
{
    return a < b ? a : b;
}

static inline void set_leaf(evl_merge_key *tree, size_t leaf, evl_merge_key key)
{
    for (size_t node = leaf; node > 1; node /= 2) {
        tree[node] = key;
        key = lesser(key, tree[node ^ 1]);
    }
    tree[1] = key;
}

static inline evl_merge_key best_rival(const evl_merge_key *tree, size_t leaf)
{
    evl_merge_key best = NO_EVENT;
    for (size_t node = leaf; node > 1; node /= 2)
        best = lesser(best, tree[node ^ 1]);
    return best;
}

void evl_merge_init(struct evl_merge *merge, const struct evl_index *index,
                    struct evl_selection selection, struct evl_error *error)
{
    *merge = (struct evl_merge){.index = index, .selection = selection, .error = error};
}

static void push_chunk(struct evl_loaded_chunk **list, struct evl_loaded_chunk *chunk)
{
    chunk->next = *list;
    *list = chunk;
}

static struct evl_loaded_chunk *pop_chunk(struct evl_loaded_chunk **list)
{
    struct evl_loaded_chunk *chunk = *list;
    *list = chunk->next;
    return chunk;
}

void evl_merge_release(struct evl_merge *merge, struct evl_batch *batch)
{
    if (batch->spent)
        push_chunk(&merge->spare, batch->spent);
    batch->spent = nullptr;
    batch->count = 0;
}

void evl_merge_free(struct evl_merge *merge)
{
    for (size_t i = 0; i < merge->width; i++) {
        if (merge->cursors[i].chunk)
            push_chunk(&merge->spare, merge->cursors[i].chunk);
    }
    while (merge->spare) {
        struct evl_loaded_chunk *chunk = pop_chunk(&merge->spare);
        free(chunk->events);
        free(chunk->bytes);
        free(chunk);
    }
    free(merge->scratch.events);
    free(merge->cursors);
    free(merge->tree);
}

static enum evl_status widen(struct evl_merge *merge)
{
    size_t width = max_u64(2 * merge->width, 2);
    struct evl_cursor *cursors = reallocarray(merge->cursors, width, sizeof *cursors);
    if (cursors)
        merge->cursors = cursors;
    evl_merge_key *tree = cursors ? reallocarray(nullptr, 2 * width, sizeof *tree) : nullptr;
    if (!tree)
        return evl_fail_memory(merge->error);

    for (size_t i = 0; i < width; i++) {
        tree[width + i] = i < merge->width ? merge->tree[merge->width + i] : NO_EVENT;
        if (i >= merge->width)
            cursors[i] = (struct evl_cursor){};
    }
    for (size_t node = width - 1; node >= 1; node--)
        tree[node] = lesser(tree[2 * node], tree[(2 * node) + 1]);
    free(merge->tree);
    merge->tree = tree;
    merge->width = width;
    return EVL_OK;
}

static enum evl_status start_chunk(struct evl_merge *merge, const struct evl_chunk *chunk)
{
    while (merge->first_free < merge->width && merge->cursors[merge->first_free].chunk)
        merge->first_free++;
    if (merge->first_free == MAX_CURSORS || merge->held_size + chunk->size > MOST_HELD_SIZE)
        return evl_fail(merge->error, EVL_ERROR_FORMAT,
                        "at byte %" PRIu64 " it passes the limit of %zu MiB, or %zu pieces, that "
                        "overlap in time; read it in file order, as `evlog inc` does",
                        chunk->offset, MOST_HELD_SIZE / MIB, MAX_CURSORS);
    if (merge->first_free == merge->width && widen(merge) < 0)
        return merge->error->status;
    if (!merge->spare)
        merge->spare = calloc(1, sizeof *merge->spare);
    if (!merge->spare)
        return evl_fail_memory(merge->error);

    enum evl_status status = evl_chunk_load(merge->spare, merge->index, chunk, &merge->selection,
                                            &merge->scratch, merge->error);
    if (status < 0 || merge->spare->count == 0)
        return status;
    struct evl_loaded_chunk *loaded = pop_chunk(&merge->spare);
    merge->held_size += loaded->size;
    size_t number = merge->first_free;
    merge->cursors[number] =
        (struct evl_cursor){loaded->events, loaded->events + loaded->count, loaded};
    uint64_t lower_half = ((chunk->offset / 8) << CURSOR_BITS) | number;
    set_leaf(merge->tree, merge->width + number, key_of(loaded->events[0].time_ns, lower_half));
    return EVL_OK;
}

static evl_merge_key first_key(const struct evl_merge *merge)
{
    return merge->width > 0 ? merge->tree[1] : NO_EVENT;
}

/* Load every chunk that could hold the next event. Those left begin at `*limit` or later. */
static enum evl_status start_due_chunks(struct evl_merge *merge, evl_merge_key *limit)
{
    *limit = NO_EVENT;
    for (; merge->next_chunk < merge->index->chunk_count; merge->next_chunk++) {
        const struct evl_chunk *chunk = &merge->index->chunks[merge->next_chunk];
        if (chunk->earliest_ns > merge->selection.to_ns)
            break;
        if (!evl_selection_meets(&merge->selection, chunk))
            continue;
        if (chunk->earliest_ns > time_of(first_key(merge))) {
            *limit = key_of(chunk->earliest_ns, 0);
            break;
        }
        enum evl_status status = start_chunk(merge, chunk);
        if (status < 0)
            return status;
    }
    return EVL_OK;
}

/* Move events to the batch until it is full, `limit` is reached, or a chunk runs out. */
static void move_events(struct evl_merge *merge, struct evl_batch *batch, evl_merge_key limit)
{
    evl_merge_key *tree = merge->tree;
    struct evl_event *out = batch->events + batch->count;
    const struct evl_event *out_end = batch->events + EVL_BATCH_SIZE;
    bool ran_out = false;

    while (!ran_out && out < out_end && tree[1] < limit) {
        uint64_t lower_half = (uint64_t)tree[1];
        size_t number = lower_half % MAX_CURSORS;
        size_t leaf = merge->width + number;
        struct evl_cursor *cursor = &merge->cursors[number];

        /* One cap often has many events in a row, and they need no visit to the tree. */
        evl_merge_key rival = lesser(best_rival(tree, leaf), limit);
        const struct evl_event *next = cursor->next;
        const struct evl_event *stop =
            next + min_u64((size_t)(cursor->end - next), (size_t)(out_end - out));
        do {
            *out++ = *next++;
        } while (next < stop && key_of(next->time_ns, lower_half) < rival);

        cursor->next = next;
        ran_out = next == cursor->end;
        set_leaf(tree, leaf, ran_out ? NO_EVENT : key_of(next->time_ns, lower_half));
        if (ran_out) {
            merge->held_size -= cursor->chunk->size;
            batch->spent = cursor->chunk;
            cursor->chunk = nullptr;
            merge->first_free = min_u64(merge->first_free, number);
        }
    }
    batch->count = (size_t)(out - batch->events);
}

enum evl_status evl_merge_next(struct evl_merge *merge, struct evl_batch *batch)
{
    evl_merge_release(merge, batch);
    /* A batch ends with the first chunk that runs out, so that it holds on to no more than one. */
    while (!batch->spent && batch->count < EVL_BATCH_SIZE) {
        evl_merge_key limit;
        enum evl_status status = start_due_chunks(merge, &limit);
        if (status < 0)
            return status;
        if (first_key(merge) == NO_EVENT)
            break;
        move_events(merge, batch, limit);
    }
    return batch->count > 0 ? EVL_OK : EVL_END;
}
