#include "write/buffers.h"

#include "write/clock.h"
#include "write/encode.h"
#include "write/failure.h"

#include <pthread.h>

/* Processors fetch cache lines in pairs, and two caps must never share one. */
enum { CACHE_ALIGNMENT = 128 };

struct buffer {
    alignas(CACHE_ALIGNMENT) struct evl_buffer_head head;
    struct evl_tick_rate rate;
    uint16_t cap;

    /* Guarded by `sink_lock`. */
    uint8_t *unsent;
    uint64_t opened_ns;

    uint8_t bytes[EVL_MAX_BLOCK_SIZE];
};

/* The global buffer's filler holds `global_lock`, and takes it before `sink_lock`. */
static pthread_mutex_t global_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_mutex_t sink_lock = PTHREAD_MUTEX_INITIALIZER;

/* Guarded by `sink_lock`. A change of `global_buffer` needs both locks. */
static struct evl_any_sink sink;
static struct buffer *global_buffer;
static size_t cap_limit;

static struct buffer *buffer_of(size_t cap)
{
    return (struct buffer *)__atomic_load_n(&evl_posting.caps[cap], __ATOMIC_ACQUIRE);
}

static uint8_t *published_end(const struct buffer *buffer)
{
    return __atomic_load_n(&buffer->head.at, __ATOMIC_ACQUIRE);
}

static void rewind_buffer(struct buffer *buffer)
{
    buffer->unsent = buffer->bytes + EVL_MARKER_SIZE;
    evl_buffer_commit(&buffer->head, buffer->unsent);
}

static struct buffer *new_buffer(uint16_t cap)
{
    struct buffer *buffer = aligned_alloc(alignof(struct buffer), sizeof *buffer);
    if (!buffer)
        return nullptr;
    buffer->head = (struct evl_buffer_head){.end = buffer->bytes + sizeof buffer->bytes};
    buffer->rate = (struct evl_tick_rate){};
    buffer->cap = cap;
    buffer->opened_ns = evl_trace_now();
    rewind_buffer(buffer);
    return buffer;
}

/* Counting only when a block is lost keeps a counter out of every post. */
static uint64_t count_events(const uint8_t *at, const uint8_t *end)
{
    uint64_t count = 0;
    for (; at < end; count++) {
        size_t size = evl_current_type(evl_schema_of((unsigned)evl_load(at, EVL_ID_SIZE))).size;
        bool is_variable = size == EVL_VARIABLE_SIZE;
        if (is_variable)
            size = evl_load(at + EVL_EVENT_HEAD_SIZE, sizeof(uint16_t));
        at += evl_event_size(is_variable, size);
    }
    return count;
}

/* The buffer may be null. */
static void send_block(struct buffer *buffer)
{
    if (!buffer)
        return;
    uint8_t *events = buffer->unsent;
    uint8_t *end = published_end(buffer);
    buffer->unsent = end;
    if (events == end || sink.kind == EVL_SINK_NONE)
        return;

    /* An event can be stamped before one flush, and published only in time for the next. */
    uint64_t first_ns = evl_load(events + EVL_ID_SIZE, sizeof first_ns);
    uint64_t now_ns = evl_trace_now();
    uint8_t *block = events - EVL_MARKER_SIZE;
    uint32_t size = (uint32_t)(end - block);
    evl_put_marker(block, min_u64(buffer->opened_ns, first_ns),
                   (struct evl_block_marker){size, now_ns, buffer->cap});
    buffer->opened_ns = now_ns;
    if (!evl_sink_write(&sink, block, size))
        evl_count_loss(EVL_LOSS_UNWRITTEN, count_events(events, end));
}

static void send_cap_blocks(void)
{
    for (size_t cap = 0; cap < cap_limit; cap++)
        send_block(buffer_of(cap));
}

static void send_all_blocks(void)
{
    send_block(global_buffer);
    send_cap_blocks();
    evl_sink_flush(&sink);
}

static void append(struct buffer *buffer, const struct evl_schema *schema,
                   const struct evl_value *values)
{
    size_t count = evl_schema_current_fields(schema);
    size_t size = evl_fields_size(schema, values, count);
    if (!buffer || size > EVL_MAX_PAYLOAD_SIZE) {
        evl_count_loss(buffer ? EVL_LOSS_OVERSIZED : EVL_LOSS_MISPLACED, 1);
        return;
    }

    struct evl_buffer_head *head = &buffer->head;
    bool is_variable = evl_schema_is_variable(schema);
    if (evl_event_size(is_variable, size) > (size_t)(head->end - head->at)) {
        pthread_mutex_lock(&sink_lock);
        send_block(buffer);
        rewind_buffer(buffer);
        pthread_mutex_unlock(&sink_lock);
    }
    if (!evl_clock_tick(&head->clock))
        evl_clock_renew(&head->clock, &buffer->rate);
    uint8_t *payload = evl_put_head(head->at, schema->id, head->clock.last_ns, is_variable, size);
    evl_buffer_commit(head, evl_put_fields(payload, schema, values, count));
}

void evl_buffers_append(uint16_t cap, const struct evl_schema *schema,
                        const struct evl_value *values)
{
    if (cap != EVL_NO_CAP) {
        append(buffer_of(cap), schema, values);
        return;
    }
    pthread_mutex_lock(&global_lock);
    append(global_buffer, schema, values);
    pthread_mutex_unlock(&global_lock);
}

static void lock_both(void)
{
    pthread_mutex_lock(&global_lock);
    pthread_mutex_lock(&sink_lock);
}

static void unlock_both(void)
{
    pthread_mutex_unlock(&sink_lock);
    pthread_mutex_unlock(&global_lock);
}

enum evl_status evl_buffers_connect(struct evl_any_sink new_sink)
{
    lock_both();
    send_all_blocks(); /* to no sink */
    evl_forget_losses();
    if (!global_buffer)
        global_buffer = new_buffer(EVL_NO_CAP);
    enum evl_status status =
        global_buffer ? evl_sink_open(&new_sink) : evl_fail_memory(evl_new_error());
    if (status == EVL_OK)
        sink = new_sink;
    unlock_both();
    return status;
}

void evl_buffers_disconnect(void)
{
    pthread_mutex_lock(&sink_lock);
    send_cap_blocks();
    send_block(global_buffer);
    evl_sink_close(&sink);
    pthread_mutex_unlock(&sink_lock);
}

bool evl_buffers_add(uint16_t cap)
{
    struct buffer *buffer = new_buffer(cap);
    if (!buffer)
        return false;
    pthread_mutex_lock(&sink_lock);
    __atomic_store_n(&evl_posting.caps[cap], &buffer->head, __ATOMIC_RELEASE);
    cap_limit = max_u64(cap_limit, cap + 1U);
    pthread_mutex_unlock(&sink_lock);
    return true;
}

void evl_buffers_free(void)
{
    lock_both();
    for (; cap_limit > 0; cap_limit--)
        free(__atomic_exchange_n(&evl_posting.caps[cap_limit - 1], nullptr, __ATOMIC_ACQ_REL));
    free(global_buffer);
    global_buffer = nullptr;
    unlock_both();
}

void evl_buffers_flush_cap(uint16_t cap)
{
    pthread_mutex_lock(&sink_lock);
    send_block(buffer_of(cap));
    pthread_mutex_unlock(&sink_lock);
}

void evl_buffers_flush(void)
{
    pthread_mutex_lock(&sink_lock);
    send_all_blocks();
    pthread_mutex_unlock(&sink_lock);
}

/* Flushing leaves nothing in a sink's own buffers for the child to write a second time. */
void evl_buffers_before_fork(void)
{
    lock_both();
    send_all_blocks();
}

void evl_buffers_after_fork(bool is_child)
{
    if (is_child)
        evl_sink_abandon(&sink);
    unlock_both();
}
