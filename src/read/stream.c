#include "read/stream.h"

#include <pthread.h>

/*
 * Waking a thread is slow. A side that has to wait sleeps until several batches are ready for it.
 */
enum { BATCHES = 64, WORTH_WAKING = 16 };

/* A thread does not pay for a small log. */
static constexpr size_t FEWEST_CHUNKS_FOR_THREAD = 64;

struct evl_stream {
    struct evl_merge merge;
    struct evl_error merge_error;
    struct evl_error *error;
    bool has_thread;
    pthread_t thread;

    pthread_mutex_t lock;
    pthread_cond_t changed;
    size_t filled, taken, released; /* counts of batches */
    enum evl_status last_status;    /* EVL_OK until the merge ends */
    bool is_closing;

    size_t batch_count; /* one is enough with no thread */
    struct evl_batch batches[];
};

static void *fill_batches(void *argument)
{
    struct evl_stream *stream = argument;
    pthread_mutex_lock(&stream->lock);
    while (stream->last_status == EVL_OK && !stream->is_closing) {
        if (stream->filled - stream->released == BATCHES) {
            pthread_cond_wait(&stream->changed, &stream->lock);
            continue;
        }
        struct evl_batch *batch = &stream->batches[stream->filled % BATCHES];
        pthread_mutex_unlock(&stream->lock);
        enum evl_status status = evl_merge_next(&stream->merge, batch);
        pthread_mutex_lock(&stream->lock);

        stream->last_status = status;
        stream->filled += status == EVL_OK;
        if (status != EVL_OK || stream->filled - stream->taken == WORTH_WAKING)
            pthread_cond_broadcast(&stream->changed);
    }
    pthread_mutex_unlock(&stream->lock);
    return nullptr;
}

struct evl_stream *evl_stream_open(const struct evl_index *index, struct evl_selection selection,
                                   bool may_run_ahead, struct evl_error *error)
{
    size_t batch_count =
        may_run_ahead && index->chunk_count >= FEWEST_CHUNKS_FOR_THREAD ? BATCHES : 1;
    struct evl_stream *stream = calloc(1, sizeof *stream + (batch_count * sizeof *stream->batches));
    if (!stream)
        return nullptr;
    stream->batch_count = batch_count;
    stream->error = error;
    evl_merge_init(&stream->merge, index, selection, &stream->merge_error);
    pthread_mutex_init(&stream->lock, nullptr);
    pthread_cond_init(&stream->changed, nullptr);
    stream->has_thread =
        batch_count > 1 && pthread_create(&stream->thread, nullptr, fill_batches, stream) == 0;
    return stream;
}

void evl_stream_close(struct evl_stream *stream)
{
    if (stream->has_thread) {
        pthread_mutex_lock(&stream->lock);
        stream->is_closing = true;
        pthread_cond_broadcast(&stream->changed);
        pthread_mutex_unlock(&stream->lock);
        pthread_join(stream->thread, nullptr);
    }
    for (size_t i = 0; i < stream->batch_count; i++)
        evl_merge_release(&stream->merge, &stream->batches[i]);
    evl_merge_free(&stream->merge);
    pthread_cond_destroy(&stream->changed);
    pthread_mutex_destroy(&stream->lock);
    free(stream);
}

static enum evl_status take_batch(struct evl_stream *stream, const struct evl_batch **batch)
{
    pthread_mutex_lock(&stream->lock);
    stream->released = stream->taken;
    if (stream->filled - stream->released == BATCHES - WORTH_WAKING)
        pthread_cond_broadcast(&stream->changed);
    while (stream->taken == stream->filled && stream->last_status == EVL_OK)
        pthread_cond_wait(&stream->changed, &stream->lock);

    enum evl_status status = stream->taken < stream->filled ? EVL_OK : stream->last_status;
    if (status == EVL_OK)
        *batch = &stream->batches[stream->taken++ % BATCHES];
    pthread_mutex_unlock(&stream->lock);
    return status;
}

enum evl_status evl_stream_next(struct evl_stream *stream, const struct evl_batch **batch)
{
    *batch = &stream->batches[0];
    enum evl_status status = stream->has_thread
                                 ? take_batch(stream, batch)
                                 : evl_merge_next(&stream->merge, &stream->batches[0]);
    if (status < 0)
        *stream->error = stream->merge_error;
    return status;
}
