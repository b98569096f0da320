/* A file, a descriptor or the host's callbacks, as one thing that takes whole blocks or nothing. */
#pragma once

#include <evlog/writer.h>

/* {} is no sink. */
struct evl_any_sink {
    enum : uint8_t { EVL_SINK_NONE, EVL_SINK_FILE, EVL_SINK_FD, EVL_SINK_CALLBACKS } kind;
    const char *path; /* only until it is open */
    int fd;
    struct evl_sink callbacks;
    bool ends_in_part; /* of a block, so that anything more would be read as garbage */
};

/* Open it and write the header. On failure it is closed again. */
[[nodiscard]] enum evl_status evl_sink_open(struct evl_any_sink *sink);

bool evl_sink_write(struct evl_any_sink *sink, uint8_t *data, size_t size);
void evl_sink_flush(struct evl_any_sink *sink);

/* Write the end marker and close it. */
void evl_sink_close(struct evl_any_sink *sink);

/* Let go of it without a word, as the child of a fork must. */
void evl_sink_abandon(struct evl_any_sink *sink);
