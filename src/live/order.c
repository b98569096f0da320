#include "live/order.h"

#include "support/message.h"

static constexpr uint64_t CHUNK_SIZE = 32 * KIB;

/* A log of tiny blocks could otherwise need more memory for its chunks than for its bytes. */
static constexpr guint MOST_CHUNKS = 32 * KIB;

/* A release reads each cap's current chunk again, so it is worth making this much room at once. */
static constexpr size_t PARTS_OF_THE_RING = 16;

struct held_chunk {
    struct evl_chunk chunk;
    int64_t arrived_us;
};

struct order order_new(struct evl_scanner *scanner)
{
    return (struct order){
        .scanner = scanner,
        .held = g_array_new(false, false, sizeof(struct held_chunk)),
    };
}

void order_free(struct order *order)
{
    g_array_unref(order->held);
}

static struct held_chunk *held_at(const struct order *order, size_t index)
{
    return &g_array_index(order->held, struct held_chunk, index);
}

static bool can_grow(const struct held_chunk *held, const struct evl_event *next, int64_t now_us)
{
    constexpr int64_t one_moment_us = 50'000;
    return held->chunk.offset + held->chunk.size == next->offset && held->chunk.size < CHUNK_SIZE &&
           held->chunk.first_cap == next->cap && now_us - held->arrived_us < one_moment_us;
}

void order_hold(struct order *order, const struct evl_event *events, size_t count,
                uint64_t earliest_ns, uint64_t latest_ns, int64_t now_us)
{
    if (order->held->len == 0 || !can_grow(held_at(order, order->held->len - 1), events, now_us)) {
        struct held_chunk held = {
            .chunk = {events->offset, UINT64_MAX, 0, evl_select_all().ids, 0, events->cap},
            .arrived_us = now_us,
        };
        while (order->scanner->headers[held.chunk.header] != order->scanner->place.frame.header)
            held.chunk.header++;
        g_array_append_val(order->held, held);
    }
    struct evl_chunk *chunk = &held_at(order, order->held->len - 1)->chunk;
    const struct evl_event *last = &events[count - 1];
    chunk->earliest_ns = min_u64(chunk->earliest_ns, earliest_ns);
    chunk->latest_ns = max_u64(chunk->latest_ns, latest_ns);
    chunk->size = (uint32_t)(last->offset + evl_wire_size(last) - chunk->offset);
}

static uint64_t frontier_past(const struct order *order, size_t chunk_count)
{
    uint64_t frontier_ns = 0;
    for (size_t i = 0; i < chunk_count; i++)
        frontier_ns = max_u64(frontier_ns, add_capped(held_at(order, i)->chunk.latest_ns, 1));
    return frontier_ns;
}

uint64_t order_frontier_after(const struct order *order, int64_t arrived_us)
{
    size_t count = 0;
    while (count < order->held->len && held_at(order, count)->arrived_us <= arrived_us)
        count++;
    return frontier_past(order, count);
}

uint64_t order_frontier_for_room(const struct order *order, size_t size)
{
    const struct evl_source *source = order->scanner->source;
    uint64_t lost_offset = sub_capped(source->position + size, source->ring_size);
    if (order->held->len > MOST_CHUNKS)
        return frontier_past(order, order->held->len - (MOST_CHUNKS / 2));
    if (order->held->len == 0 || held_at(order, 0)->chunk.offset >= lost_offset)
        return 0;
    uint64_t kept_offset = lost_offset + (source->ring_size / PARTS_OF_THE_RING);
    size_t count = 0;
    while (count < order->held->len && held_at(order, count)->chunk.offset < kept_offset)
        count++;
    return frontier_past(order, count);
}

/* The chunks that the selection meets. Those that have nothing after it are held no longer. */
static GArray *take_due_chunks(struct order *order, const struct evl_selection *selection)
{
    GArray *due = g_array_new(false, false, sizeof(struct evl_chunk));
    guint kept = 0;
    for (guint i = 0; i < order->held->len; i++) {
        const struct held_chunk *held = held_at(order, i);
        if (evl_selection_meets(selection, &held->chunk))
            g_array_append_val(due, held->chunk);
        if (held->chunk.latest_ns > selection->to_ns)
            *held_at(order, kept++) = *held;
    }
    g_array_set_size(order->held, kept);
    g_array_sort(due, evl_compare_chunks);
    return due;
}

void order_release(struct order *order, uint64_t frontier_ns, order_taker *take, void *state)
{
    struct evl_selection selection = evl_select_all();
    selection.from_ns = order->frontier_ns;
    selection.to_ns = frontier_ns == UINT64_MAX ? UINT64_MAX : frontier_ns - 1;
    order->frontier_ns = frontier_ns;
    g_autoptr(GArray) due = take_due_chunks(order, &selection);
    struct evl_index index = {order->scanner, (struct evl_chunk *)due->data, due->len};

    g_autofree struct evl_batch *batch = g_new(struct evl_batch, 1);
    batch->spent = nullptr;
    struct evl_error error = {};
    struct evl_merge merge;
    evl_merge_init(&merge, &index, selection, &error);
    while (evl_merge_next(&merge, batch) == EVL_OK)
        take(state, batch->events, batch->count);
    if (error.status < 0)
        fail("cannot put the events in time order: %s", error.text);
    evl_merge_release(&merge, batch);
    evl_merge_free(&merge);
}
