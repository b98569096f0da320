#include "read/chunk.h"

#include <inttypes.h>

struct evl_selection evl_select_all(void)
{
    struct evl_selection selection = {.to_ns = UINT64_MAX};
    memset(&selection.ids, 0xff, sizeof selection.ids);
    return selection;
}

bool evl_selection_meets(const struct evl_selection *selection, const struct evl_chunk *chunk)
{
    return chunk->latest_ns >= selection->from_ns && chunk->earliest_ns <= selection->to_ns &&
           evl_id_sets_meet(&selection->ids, &chunk->ids);
}

static bool selection_covers(const struct evl_selection *selection, const struct evl_chunk *chunk)
{
    for (size_t i = 0; i < COUNT_OF(chunk->ids.words); i++) {
        if (chunk->ids.words[i] & ~selection->ids.words[i])
            return false;
    }
    return chunk->earliest_ns >= selection->from_ns && chunk->latest_ns <= selection->to_ns;
}

static size_t keep_selected(struct evl_event *events, size_t count,
                            const struct evl_selection *selection)
{
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        events[kept] = events[i];
        kept += evl_selection_has(selection, &events[i]);
    }
    return kept;
}

/*
 * A null selection keeps all. False if the bytes are not the sound events that the index saw.
 * Events are sifted a few at a time, so that those left out never take up memory.
 */
static bool frame_all(struct evl_loaded_chunk *loaded, struct evl_frame frame,
                      const struct evl_selection *selection)
{
    constexpr size_t step = 256;
    loaded->count = 0;
    while (frame.at < frame.end) {
        struct evl_event *events = loaded->events + loaded->count;
        size_t count =
            evl_frame_ordinary(&frame, events, min_u64(step, loaded->capacity - loaded->count));
        if (count == 0) {
            struct evl_event event;
            if (evl_frame_peek(&frame, true, &event) != EVL_PEEK_EVENT)
                return false;
            evl_frame_skip(&frame, evl_wire_size(&event));
            if (event.id == EVL_BLOCK_MARKER)
                frame.cap = evl_decode_block_marker(&event).cap;
            else
                events[count++] = event;
        }
        loaded->count += selection ? keep_selected(events, count, selection) : count;
    }
    return true;
}

/* Merge two sorted runs that lie end to end. Events that are already in place are not touched. */
static void merge_runs(struct evl_event *start, struct evl_event *middle,
                       const struct evl_event *end, struct evl_event *scratch)
{
    struct evl_event *out = middle;
    while (out > start && out[-1].time_ns > middle->time_ns)
        out--;
    const struct evl_event *left = scratch;
    const struct evl_event *left_end = scratch + (middle - out);
    const struct evl_event *right = middle;
    memcpy(scratch, out, (size_t)(middle - out) * sizeof *out);
    while (left < left_end)
        *out++ = right < end && right->time_ns < left->time_ns ? *right++ : *left++;
}

/*
 * A stable merge sort of the runs that are there already. Within one block it only moves the few
 * back-dated events, at the cost of a single pass, which qsort cannot do.
 */
static void sort_by_time(struct evl_event *events, size_t count, struct evl_event *scratch)
{
    size_t run_starts[sizeof(size_t) * 8];
    size_t depth = 0;
    size_t runs = 0;
    for (size_t end = 0; end < count;) {
        run_starts[depth++] = end++;
        while (end < count && events[end - 1].time_ns <= events[end].time_ns)
            end++;
        /* Merge as a binary counter carries, so that each event takes part in few merges. */
        runs++;
        size_t merges = end == count ? depth - 1 : (size_t)__builtin_ctzll(runs);
        for (; merges > 0; merges--, depth--)
            merge_runs(events + run_starts[depth - 2], events + run_starts[depth - 1], events + end,
                       scratch);
    }
}

static bool make_room(struct evl_loaded_chunk *loaded, struct evl_scratch *scratch, size_t size)
{
    /* Pages that are never written cost nothing, so allow for the smallest events. */
    size_t most_events = size / EVL_EVENT_HEAD_SIZE;
    uint8_t *bytes = array_with_room(loaded->bytes, &loaded->byte_capacity, size, 1);
    if (bytes)
        loaded->bytes = bytes;
    struct evl_event *events =
        array_with_room(loaded->events, &loaded->capacity, most_events, sizeof *events);
    if (events)
        loaded->events = events;
    struct evl_event *spare =
        array_with_room(scratch->events, &scratch->capacity, most_events, sizeof *spare);
    if (spare)
        scratch->events = spare;
    return bytes && events && spare;
}

enum evl_status evl_chunk_load(struct evl_loaded_chunk *loaded, const struct evl_index *index,
                               const struct evl_chunk *chunk, const struct evl_selection *selection,
                               struct evl_scratch *scratch, struct evl_error *error)
{
    if (!make_room(loaded, scratch, chunk->size))
        return evl_fail_memory(error);
    enum evl_status status = evl_source_read_again(index->scanner->source, loaded->bytes,
                                                   chunk->size, chunk->offset, error);
    if (status < 0)
        return status;
    loaded->size = chunk->size;

    struct evl_frame frame = {
        .header = index->scanner->headers[chunk->header],
        .at = loaded->bytes,
        .end = loaded->bytes + chunk->size,
        .offset = chunk->offset,
        .cap = chunk->first_cap,
        .earliest_ns = chunk->earliest_ns,
        .latest_ns = chunk->latest_ns,
    };
    if (!frame_all(loaded, frame, selection_covers(selection, chunk) ? nullptr : selection))
        return evl_fail(error, EVL_ERROR_IO,
                        "it changed near byte %" PRIu64 " while it was read; try again",
                        chunk->offset);
    sort_by_time(loaded->events, loaded->count, scratch->events);
    return EVL_OK;
}
