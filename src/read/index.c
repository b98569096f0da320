#include "read/index.h"

#include <inttypes.h>

/* Sorting keeps about one chunk per cap in memory, and the index has an entry for each chunk. */
static constexpr uint64_t USUAL_CHUNK_SIZE = 32 * KIB;
static constexpr uint64_t CHUNKS_BEFORE_GROWTH = 64 * KIB;

/* A sound log of a terabyte has a fifth of these. But damage, or an end marker, also ends one. */
static constexpr size_t MOST_CHUNKS = 4'000'000;

enum evl_status evl_index_init(struct evl_index *index, struct evl_scanner *scanner)
{
    *index = (struct evl_index){.scanner = scanner};
    return evl_source_keep(scanner->source);
}

void evl_index_free(struct evl_index *index)
{
    free(index->chunks);
    free(index->cap_latest_ns);
}

static struct evl_id_set seen_ids(const struct evl_index *index)
{
    struct evl_id_set ids = {};
    for (unsigned id = 0; id < EVL_ID_COUNT; id++) {
        if (index->seen[id])
            evl_id_set_add(&ids, (enum evl_id)id);
    }
    return ids;
}

static void close_chunk(struct evl_index *index)
{
    if (!index->chunk_is_open)
        return;
    struct evl_chunk *chunk = &index->chunks[index->chunk_count - 1];
    chunk->ids = seen_ids(index);
    evl_id_set_add_all(&index->ids, &chunk->ids);
    memset(index->seen, 0, sizeof index->seen);
    index->chunk_is_open = false;
}

static bool chunk_can_take(const struct evl_index *index, const struct evl_event *event)
{
    if (!index->chunk_is_open || index->stretch != index->scanner->stretch)
        return false;
    /* Only a marker changes the cap inside a chunk, and none comes before events in no block. */
    if (index->scanner->place.block_end == EVL_NO_BLOCK &&
        index->blocks_before != index->scanner->health.blocks)
        return false;
    const struct evl_chunk *chunk = &index->chunks[index->chunk_count - 1];
    uint64_t full_size = max_u64(USUAL_CHUNK_SIZE, chunk->offset / CHUNKS_BEFORE_GROWTH);
    /* Two blocks may be far apart in time, so they share a chunk only if they are small. */
    bool in_same_block = event->offset == chunk->offset + chunk->size;
    return event->offset - chunk->offset < (in_same_block ? full_size : full_size / 2);
}

static bool open_chunk(struct evl_index *index, const struct evl_event *first)
{
    if (index->chunk_count == MOST_CHUNKS) {
        evl_fail(index->scanner->source->error, EVL_ERROR_FORMAT,
                 "at byte %" PRIu64 " it passes the limit of %zu separate pieces; "
                 "read it in file order, as `evlog inc` does",
                 first->offset, MOST_CHUNKS);
        return false;
    }
    struct evl_chunk *chunks = array_with_room(index->chunks, &index->chunk_capacity,
                                               index->chunk_count + 1, sizeof *chunks);
    if (!chunks)
        return false;
    const struct evl_scanner *scanner = index->scanner;
    uint8_t header = 0;
    while (header < scanner->header_count &&
           scanner->headers[header] != scanner->place.frame.header)
        header++;
    chunks[index->chunk_count++] = (struct evl_chunk){
        .offset = first->offset,
        .earliest_ns = UINT64_MAX,
        .first_cap = first->cap,
        .header = header,
    };
    index->chunks = chunks;
    index->chunk_is_open = true;
    index->stretch = scanner->stretch;
    bool in_block = scanner->place.block_end != EVL_NO_BLOCK;
    index->blocks_before = scanner->health.blocks - in_block;
    return true;
}

static bool note_cap(struct evl_index *index, uint16_t cap, uint64_t time_ns)
{
    if (cap == EVL_NO_CAP)
        return true;
    uint64_t *latest =
        array_with_room(index->cap_latest_ns, &index->cap_capacity, cap + 1U, sizeof *latest);
    if (!latest)
        return false;
    while (index->cap_count <= cap)
        latest[index->cap_count++] = 0;
    latest[cap] = max_u64(latest[cap], time_ns);
    index->cap_latest_ns = latest;
    return true;
}

/* A restarted log carries on the clock of the one before. Another run's starts again. */
static void note_stream(struct evl_index *index, uint64_t earliest_ns)
{
    if (index->streams != index->scanner->health.streams) {
        index->streams = index->scanner->health.streams;
        index->earlier_streams_ns = index->latest_ns;
    }
    index->has_overlapping_streams |= earliest_ns < index->earlier_streams_ns / 2;
}

static bool add_events(void *state, const struct evl_event *events, size_t count)
{
    struct evl_index *index = state;
    if (!chunk_can_take(index, &events[0])) {
        close_chunk(index);
        if (!open_chunk(index, &events[0]))
            return false;
    }
    uint64_t earliest_ns = UINT64_MAX;
    uint64_t latest_ns = 0;
    for (size_t i = 0; i < count; i++) {
        earliest_ns = min_u64(earliest_ns, events[i].time_ns);
        latest_ns = max_u64(latest_ns, events[i].time_ns);
        index->seen[events[i].id] = true;
    }
    const struct evl_event *last = &events[count - 1];
    struct evl_chunk *chunk = &index->chunks[index->chunk_count - 1];
    chunk->earliest_ns = min_u64(chunk->earliest_ns, earliest_ns);
    chunk->latest_ns = max_u64(chunk->latest_ns, latest_ns);
    chunk->size = (uint32_t)(last->offset + evl_wire_size(last) - chunk->offset);
    note_stream(index, earliest_ns);
    index->latest_ns = max_u64(index->latest_ns, latest_ns);
    return note_cap(index, last->cap, latest_ns);
}

int evl_compare_chunks(const void *a, const void *b)
{
    return compare_u64(((const struct evl_chunk *)a)->earliest_ns,
                       ((const struct evl_chunk *)b)->earliest_ns);
}

static enum evl_status finish(struct evl_index *index)
{
    close_chunk(index);
    if (index->chunk_count > 0) {
        qsort(index->chunks, index->chunk_count, sizeof *index->chunks, evl_compare_chunks);
        index->earliest_ns = index->chunks[0].earliest_ns;
    }
    return EVL_END;
}

enum evl_status evl_index_extend(struct evl_index *index)
{
    enum evl_status status = evl_scanner_feed(index->scanner, add_events, index);
    return status == EVL_END ? finish(index) : status;
}

enum evl_status evl_index_append(struct evl_index *index, const struct evl_index *rest)
{
    close_chunk(index);
    struct evl_chunk *chunks =
        array_with_room(index->chunks, &index->chunk_capacity,
                        index->chunk_count + rest->chunk_count, sizeof *chunks);
    if (!chunks)
        return evl_fail_memory(index->scanner->source->error);
    index->chunks = chunks;
    for (size_t i = 0; i < rest->chunk_count; i++)
        chunks[index->chunk_count++] = rest->chunks[i];
    for (size_t cap = 0; cap < rest->cap_count; cap++) {
        if (!note_cap(index, (uint16_t)cap, rest->cap_latest_ns[cap]))
            return evl_fail_memory(index->scanner->source->error);
    }
    evl_id_set_add_all(&index->ids, &rest->ids);
    index->latest_ns = max_u64(index->latest_ns, rest->latest_ns);
    return finish(index);
}

enum evl_status evl_index_copy(struct evl_index *copy, const struct evl_index *index)
{
    *copy = (struct evl_index){
        .scanner = index->scanner,
        .has_overlapping_streams = index->has_overlapping_streams,
    };
    enum evl_status status = evl_index_append(copy, index);
    if (status < 0 || !index->chunk_is_open)
        return status;
    /* The chunk that is still growing has no ids yet, and sorting has moved it. */
    struct evl_id_set ids = seen_ids(index);
    for (size_t i = 0; i < copy->chunk_count; i++) {
        if (copy->chunks[i].offset == index->chunks[index->chunk_count - 1].offset)
            copy->chunks[i].ids = ids;
    }
    evl_id_set_add_all(&copy->ids, &ids);
    return status;
}
