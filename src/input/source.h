/* Files, pipes, memory and pushed bytes, compressed or not, as one kind of source. */
#pragma once

#include "base/error.h"

struct archive;

/* Fill one in with an evl_source_open function, which reports failure through `error`. */
struct evl_source {
    struct evl_error *error;
    enum : uint8_t { EVL_SOURCE_FILE, EVL_SOURCE_MEMORY, EVL_SOURCE_STREAM, EVL_SOURCE_PUSH } kind;
    bool follow; /* the end of a file is only the end for now */

    int fd;
    bool owns_fd;
    uint64_t file_start; /* where the log begins in the file */
    uint64_t file_size;  /* as stored, from file_start; 0 if unknown */
    struct evl_bytes memory;
    uint64_t position;

    struct archive *unpacker;
    const char *compression; /* such as "zstd", or null */
    struct evl_bytes unpacked;
    bool unpacking_failed;

    uint8_t *pushed;
    size_t pushed_start, pushed_end, pushed_capacity;
    bool push_ended;

    int spool_fd;
    uint8_t *ring; /* the last bytes that were read, by their offset modulo its size */
    size_t ring_size;
};

void evl_source_open_file(struct evl_source *source, const char *path, struct evl_error *error);
void evl_source_open_fd(struct evl_source *source, int fd, struct evl_error *error);
void evl_source_open_memory(struct evl_source *source, struct evl_bytes bytes,
                            struct evl_error *error);
void evl_source_open_push(struct evl_source *source, struct evl_error *error);
void evl_source_close(struct evl_source *source);

[[nodiscard]] enum evl_status evl_source_push(struct evl_source *source, struct evl_bytes bytes);

/* Whether the next bytes may be a long time coming. */
static inline bool evl_source_is_live(const struct evl_source *source)
{
    return source->kind == EVL_SOURCE_PUSH ||
           (source->kind == EVL_SOURCE_STREAM && source->file_size == 0);
}

/* EVL_OK with 1 to `size` of the next bytes in `buffer`; EVL_END; EVL_AGAIN; or an error. */
[[nodiscard]] enum evl_status evl_source_read(struct evl_source *source, uint8_t *buffer,
                                              size_t size, size_t *got);

/* Before the first read: up to `size` of the first bytes, which stay to be read. */
size_t evl_source_peek(struct evl_source *source, uint8_t *buffer, size_t size);

/* Call this before the first read to make evl_source_read_again() possible. */
[[nodiscard]] enum evl_status evl_source_keep(struct evl_source *source);

/* The same for a log with no end: only its last `size` bytes can be read again. */
[[nodiscard]] enum evl_status evl_source_keep_last(struct evl_source *source, size_t size);

/* Bytes that were read before. Several threads may call this, each with its own `error`. */
[[nodiscard]] enum evl_status evl_source_read_again(const struct evl_source *source,
                                                    uint8_t *buffer, size_t size, uint64_t offset,
                                                    struct evl_error *error);

/* How many bytes of the input as stored have been consumed, to set against `file_size`. */
uint64_t evl_source_consumed(const struct evl_source *source);
