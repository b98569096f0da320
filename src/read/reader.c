/* The public reader: a source and a scanner, and for time order an index and a merge. */
#include "base/options.h"
#include "read/merge.h"

struct evl_reader {
    struct evl_error error;
    struct evl_reader_options options;
    struct evl_source source;
    struct evl_scanner scanner;
    struct evl_index index;
    bool is_indexed;
    struct evl_merge merge;
    size_t next_event;
    struct evl_batch batch;
};

static void read_options(evl_reader *reader, const struct evl_reader_options *options)
{
    evl_take_options(&reader->options, sizeof *options, options, &reader->error);
    if (reader->options.time_order && reader->options.follow)
        evl_fail(&reader->error, EVL_ERROR_USAGE, "a log that never ends has no time order");
}

/* Finish a reader whose source has been opened. */
static evl_reader *start(evl_reader *reader, const struct evl_reader_options *options)
{
    if (options)
        read_options(reader, options);
    reader->source.follow = reader->options.follow;
    evl_scanner_init(&reader->scanner, &reader->source);
    if (reader->options.time_order && evl_index_init(&reader->index, &reader->scanner) == EVL_OK)
        evl_merge_init(&reader->merge, &reader->index, evl_select_all(), &reader->error);
    return reader;
}

evl_reader *evl_reader_open_file(const char *path, const struct evl_reader_options *options)
{
    evl_reader *reader = calloc(1, sizeof *reader);
    if (!reader)
        return nullptr;
    evl_source_open_file(&reader->source, path, &reader->error);
    return start(reader, options);
}

evl_reader *evl_reader_open_fd(int fd, const struct evl_reader_options *options)
{
    evl_reader *reader = calloc(1, sizeof *reader);
    if (!reader)
        return nullptr;
    evl_source_open_fd(&reader->source, fd, &reader->error);
    return start(reader, options);
}

evl_reader *evl_reader_open_memory(const void *data, size_t size,
                                   const struct evl_reader_options *options)
{
    evl_reader *reader = calloc(1, sizeof *reader);
    if (!reader)
        return nullptr;
    evl_source_open_memory(&reader->source, (struct evl_bytes){data, size}, &reader->error);
    return start(reader, options);
}

evl_reader *evl_reader_open_push(const struct evl_reader_options *options)
{
    evl_reader *reader = calloc(1, sizeof *reader);
    if (!reader)
        return nullptr;
    evl_source_open_push(&reader->source, &reader->error);
    return start(reader, options);
}

void evl_reader_close(evl_reader *reader)
{
    if (!reader)
        return;
    evl_merge_release(&reader->merge, &reader->batch);
    evl_merge_free(&reader->merge);
    evl_index_free(&reader->index);
    evl_scanner_free(&reader->scanner);
    evl_source_close(&reader->source);
    free(reader);
}

static enum evl_status check_push(evl_reader *reader)
{
    if (reader->source.kind != EVL_SOURCE_PUSH || reader->source.push_ended)
        evl_fail(&reader->error, EVL_ERROR_USAGE, "this reader is not open for pushing");
    return reader->error.status;
}

enum evl_status evl_reader_push(evl_reader *reader, const void *data, size_t size)
{
    enum evl_status status = check_push(reader);
    return status < 0 ? status : evl_source_push(&reader->source, (struct evl_bytes){data, size});
}

enum evl_status evl_reader_push_end(evl_reader *reader)
{
    enum evl_status status = check_push(reader);
    reader->source.push_ended = true;
    return status;
}

static enum evl_status refill(evl_reader *reader)
{
    struct evl_batch *batch = &reader->batch;
    reader->next_event = 0;
    batch->count = 0;
    if (reader->error.status < 0)
        return reader->error.status;
    if (!reader->options.time_order)
        return evl_scanner_next(&reader->scanner, batch->events, EVL_BATCH_SIZE, &batch->count);

    while (!reader->is_indexed) {
        enum evl_status status = evl_index_extend(&reader->index);
        if (status < 0 || status == EVL_AGAIN)
            return status;
        reader->is_indexed = status == EVL_END;
    }
    return evl_merge_next(&reader->merge, batch);
}

enum evl_status evl_reader_next(evl_reader *reader, struct evl_event *event)
{
    if (UNLIKELY(reader->next_event == reader->batch.count || reader->error.status < 0)) {
        enum evl_status status = refill(reader);
        if (status != EVL_OK)
            return status;
    }
    *event = reader->batch.events[reader->next_event++];
    return EVL_OK;
}

const char *evl_reader_error(const evl_reader *reader)
{
    return reader->error.text;
}

const struct evl_type *evl_reader_type(const evl_reader *reader, size_t index)
{
    return index < reader->scanner.type_count ? reader->scanner.types[index] : nullptr;
}

const struct evl_health *evl_reader_health(const evl_reader *reader)
{
    return &reader->scanner.health;
}

const char *evl_library_version(void)
{
    return PROJECT_VERSION;
}
