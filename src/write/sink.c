#include "write/sink.h"

#include "write/descriptor.h"
#include "write/encode.h"
#include "write/failure.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

static constexpr mode_t NEW_FILE_MODE = 0666;

static bool write_to_fd(struct evl_any_sink *sink, struct evl_bytes bytes)
{
    if (sink->ends_in_part)
        return false;
    size_t written = evl_write_quietly(sink->fd, bytes);
    if (written == bytes.size)
        return true;
    evl_note_refusal(errno);
    sink->ends_in_part = written > 0 && !evl_take_back(sink->fd, written);
    return false;
}

bool evl_sink_write(struct evl_any_sink *sink, uint8_t *data, size_t size)
{
    if (sink->kind != EVL_SINK_CALLBACKS)
        return write_to_fd(sink, evl_data(data, size));
    bool is_written = sink->callbacks.write(data, size);
    if (!is_written)
        evl_note_refusal(0);
    return is_written;
}

void evl_sink_flush(struct evl_any_sink *sink)
{
    if (sink->callbacks.flush)
        sink->callbacks.flush();
}

static enum evl_status write_header(struct evl_any_sink *sink)
{
    struct evl_type types[EVL_ID_COUNT];
    size_t count = 0;
    for (unsigned id = 0; id < EVL_ID_COUNT; id++) {
        const struct evl_schema *schema = evl_schema_of(id);
        if (schema && evl_schema_is_current(schema))
            types[count++] = evl_current_type(schema);
    }
    size_t size = evl_header_size(types, count);
    uint8_t *header = malloc(size);
    if (!header)
        return evl_fail_memory(evl_new_error());
    evl_put_header(header, types, count);
    bool is_written = evl_sink_write(sink, header, size);
    free(header);
    if (is_written)
        return EVL_OK;
    return evl_fail(evl_new_error(), EVL_ERROR_IO, "cannot write the header to %s: %s",
                    sink->path ? sink->path : "the log",
                    sink->kind == EVL_SINK_CALLBACKS ? "the sink refused it" : strerror(errno));
}

void evl_sink_abandon(struct evl_any_sink *sink)
{
    /* Some file systems report a failed write only now. */
    if (sink->kind == EVL_SINK_FILE && close(sink->fd) != 0)
        evl_note_refusal(errno);
    *sink = (struct evl_any_sink){};
}

static void release(struct evl_any_sink *sink)
{
    if (sink->callbacks.stop)
        sink->callbacks.stop();
    evl_sink_abandon(sink);
}

enum evl_status evl_sink_open(struct evl_any_sink *sink)
{
    if (sink->kind == EVL_SINK_NONE)
        return EVL_OK;
    if (sink->kind == EVL_SINK_FILE) {
        sink->fd = open(sink->path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, NEW_FILE_MODE);
        if (sink->fd < 0)
            return evl_fail(evl_new_error(), EVL_ERROR_IO, "cannot create %s: %s", sink->path,
                            strerror(errno));
    }
    if (sink->callbacks.init)
        sink->callbacks.init();
    enum evl_status status = write_header(sink);
    sink->path = nullptr;
    if (status != EVL_OK)
        release(sink);
    return status;
}

void evl_sink_close(struct evl_any_sink *sink)
{
    if (sink->kind == EVL_SINK_NONE)
        return;
    uint8_t end_marker[EVL_ID_SIZE];
    evl_put_U16(end_marker, EVL_END_MARKER);
    evl_sink_write(sink, end_marker, sizeof end_marker);
    evl_sink_flush(sink);
    release(sink);
}
