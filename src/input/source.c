#include "input/source.h"

#include "base/file.h"
#include "base/util.h"

#include <archive.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

static constexpr size_t UNPACKER_READ_SIZE = 128 * KIB;

/* Real logs pack to between a third and a twentieth. A bomb would fill $TMPDIR. */
static constexpr uint64_t FREELY_UNPACKED_SIZE = 1024 * MIB;
static constexpr uint64_t MOST_UNPACKED_PER_BYTE = 1000;

static void start(struct evl_source *source, struct evl_error *error)
{
    *source = (struct evl_source){.error = error, .fd = -1, .spool_fd = -1};
}

static bool new_unpacker(struct evl_source *source)
{
    errno = 0; /* for blame_system(): not every codec tells libarchive of a failed allocation */
    source->unpacker = archive_read_new();
    static int (*const supports[])(struct archive *) = {
        archive_read_support_filter_gzip, archive_read_support_filter_xz,
        archive_read_support_filter_zstd, archive_read_support_filter_bzip2,
        archive_read_support_format_raw,  archive_read_support_format_empty,
    };
    bool is_ready = source->unpacker;
    for (size_t i = 0; is_ready && i < COUNT_OF(supports); i++)
        is_ready = supports[i](source->unpacker) >= ARCHIVE_WARN;
    if (!is_ready)
        evl_fail_memory(source->error);
    return is_ready;
}

/* Whether the unpacker's failure is the system's, and says nothing of the data. */
static bool blame_system(struct evl_source *source)
{
    int number = archive_errno(source->unpacker);
    if (number == ENOMEM || errno == ENOMEM)
        evl_fail_memory(source->error);
    else if (number == EIO)
        evl_fail(source->error, EVL_ERROR_IO, "cannot read it: %s", strerror(number));
    return source->error->status < 0;
}

/* Go on with an unpacker that was just opened, or drop it if the bytes can be read in place. */
static void begin_unpacking(struct evl_source *source, int open_result)
{
    struct archive_entry *entry;
    if (open_result < ARCHIVE_WARN ||
        archive_read_next_header(source->unpacker, &entry) < ARCHIVE_WARN) {
        if (blame_system(source))
            return;
        const char *why = archive_error_string(source->unpacker);
        evl_fail(source->error, EVL_ERROR_IO,
                 "cannot unpack it (%s); if it is cut short, pipe it through its own unpacker",
                 why ? why : "the compressed data is damaged");
        return;
    }
    if (archive_filter_code(source->unpacker, 0) != ARCHIVE_FILTER_NONE) {
        source->compression = archive_filter_name(source->unpacker, 0);
        source->kind = EVL_SOURCE_STREAM;
    }
    if (source->kind != EVL_SOURCE_STREAM) {
        archive_read_free(source->unpacker);
        source->unpacker = nullptr;
    }
}

void evl_source_open_fd(struct evl_source *source, int fd, struct evl_error *error)
{
    start(source, error);
    source->fd = fd;
    source->kind = EVL_SOURCE_STREAM;

    struct stat file;
    if (fstat(fd, &file) != 0) {
        evl_fail_errno(error, "cannot read it");
        return;
    }
    if (S_ISDIR(file.st_mode)) {
        evl_fail(error, EVL_ERROR_FORMAT, "this is a directory; name an eventlog inside it");
        return;
    }
    if (S_ISREG(file.st_mode)) {
        source->kind = EVL_SOURCE_FILE;
        source->file_start = (uint64_t)lseek(fd, 0, SEEK_CUR);
        source->file_size = sub_capped((uint64_t)file.st_size, source->file_start);
    }
    if (new_unpacker(source))
        begin_unpacking(source, archive_read_open_fd(source->unpacker, fd, UNPACKER_READ_SIZE));
}

void evl_source_open_file(struct evl_source *source, const char *path, struct evl_error *error)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0) {
        evl_fail_errno(error, "cannot open it");
        start(source, error);
        return;
    }
    evl_source_open_fd(source, fd, error);
    source->owns_fd = true;
}

void evl_source_open_memory(struct evl_source *source, struct evl_bytes bytes,
                            struct evl_error *error)
{
    start(source, error);
    source->kind = EVL_SOURCE_MEMORY;
    source->memory = bytes;
    source->file_size = bytes.size;
    if (bytes.size > 0 && new_unpacker(source))
        begin_unpacking(source, archive_read_open_memory(source->unpacker, bytes.data, bytes.size));
}

void evl_source_open_push(struct evl_source *source, struct evl_error *error)
{
    start(source, error);
    source->kind = EVL_SOURCE_PUSH;
}

void evl_source_close(struct evl_source *source)
{
    archive_read_free(source->unpacker);
    free(source->pushed);
    free(source->ring);
    if (source->owns_fd)
        close(source->fd);
    if (source->spool_fd >= 0)
        close(source->spool_fd);
}

enum evl_status evl_source_push(struct evl_source *source, struct evl_bytes bytes)
{
    if (bytes.size == 0)
        return EVL_OK;
    size_t unread = source->pushed_end - source->pushed_start;
    if (source->pushed_start > unread) {
        memmove(source->pushed, source->pushed + source->pushed_start, unread);
        source->pushed_start = 0;
        source->pushed_end = unread;
    }
    uint8_t *pushed = array_with_room(source->pushed, &source->pushed_capacity,
                                      source->pushed_end + bytes.size, 1);
    if (!pushed)
        return evl_fail_memory(source->error);
    memcpy(pushed + source->pushed_end, bytes.data, bytes.size);
    source->pushed = pushed;
    source->pushed_end += bytes.size;
    return EVL_OK;
}

static bool has_shrunk_below(const struct evl_source *source, uint64_t size)
{
    struct stat file;
    return size > 0 && fstat(source->fd, &file) == 0 &&
           (uint64_t)file.st_size < source->file_start + size;
}

static enum evl_status fail_as_shrunk(struct evl_error *error)
{
    return evl_fail(error, EVL_ERROR_IO, "it shrank while it was read; try again");
}

static enum evl_status read_file(struct evl_source *source, uint8_t *buffer, size_t size,
                                 size_t *got)
{
    ssize_t count =
        evl_read_all_at(source->fd, buffer, size, source->file_start + source->position);
    if (count < 0)
        return evl_fail_errno(source->error, "cannot read it");
    *got = (size_t)count;
    if (count > 0)
        return EVL_OK;
    if (has_shrunk_below(source, max_u64(source->position, source->file_size)))
        return fail_as_shrunk(source->error);
    return source->follow ? EVL_AGAIN : EVL_END;
}

static enum evl_status copy_some(struct evl_bytes from, uint8_t *buffer, size_t size, size_t *got)
{
    *got = min_u64(size, from.size);
    memcpy(buffer, from.data, *got);
    return EVL_OK;
}

static enum evl_status end_stream(struct evl_source *source, bool has_failed)
{
    if (has_failed && !source->compression)
        return evl_fail_errno(source->error, "cannot read it");
    if (has_failed && blame_system(source))
        return source->error->status;
    if (has_shrunk_below(source, source->file_size))
        return fail_as_shrunk(source->error);
    source->unpacking_failed |= has_failed;
    return EVL_END;
}

static enum evl_status check_growth(struct evl_source *source)
{
    uint64_t packed_size = evl_source_consumed(source);
    if (source->position <= FREELY_UNPACKED_SIZE + (MOST_UNPACKED_PER_BYTE * packed_size))
        return EVL_OK;
    return evl_fail(source->error, EVL_ERROR_FORMAT,
                    "at byte %" PRIu64 " it passes the limit on unpacking, of 1 GiB and %" PRIu64
                    " times its own size; if you trust it, pipe it through its own unpacker",
                    packed_size, MOST_UNPACKED_PER_BYTE);
}

static enum evl_status read_stream(struct evl_source *source, uint8_t *buffer, size_t size,
                                   size_t *got)
{
    /* Unlike archive_read_data(), this does not wait for a pipe to fill the whole buffer. */
    while (source->unpacked.size == 0) {
        const void *data = nullptr;
        size_t count = 0;
        la_int64_t offset;
        errno = 0;
        int result = archive_read_data_block(source->unpacker, &data, &count, &offset);
        if (result == ARCHIVE_EOF || archive_format(source->unpacker) == ARCHIVE_FORMAT_EMPTY)
            return end_stream(source, false);
        if (result < ARCHIVE_WARN)
            return end_stream(source, true);
        if (check_growth(source) < 0)
            return source->error->status;
        source->unpacked = (struct evl_bytes){data, count};
    }
    copy_some(source->unpacked, buffer, size, got);
    source->unpacked = bytes_after(source->unpacked, *got);
    return EVL_OK;
}

static enum evl_status read_pushed(struct evl_source *source, uint8_t *buffer, size_t size,
                                   size_t *got)
{
    if (source->pushed_start == source->pushed_end)
        return source->push_ended ? EVL_END : EVL_AGAIN;
    struct evl_bytes pushed = {source->pushed, source->pushed_end};
    copy_some(bytes_after(pushed, source->pushed_start), buffer, size, got);
    source->pushed_start += *got;
    return EVL_OK;
}

static enum evl_status read_next(struct evl_source *source, uint8_t *buffer, size_t size,
                                 size_t *got)
{
    switch (source->kind) {
    case EVL_SOURCE_FILE:
        return read_file(source, buffer, size, got);
    case EVL_SOURCE_MEMORY:
        if (source->position == source->memory.size)
            return EVL_END;
        return copy_some(bytes_after(source->memory, source->position), buffer, size, got);
    case EVL_SOURCE_STREAM:
        return read_stream(source, buffer, size, got);
    case EVL_SOURCE_PUSH:
        return read_pushed(source, buffer, size, got);
    }
    unreachable();
}

static enum evl_status fail_to_spool(struct evl_source *source)
{
    return evl_fail_errno(source->error,
                          "cannot copy it to a temporary file (set TMPDIR to a folder with room)");
}

/* How many of `size` bytes at `offset` lie before the ring wraps. */
static size_t before_wrap(const struct evl_source *source, uint64_t offset, size_t size)
{
    return min_u64(size, source->ring_size - (offset % source->ring_size));
}

static void add_to_ring(struct evl_source *source, const uint8_t *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        uint64_t offset = source->position + done;
        size_t part = before_wrap(source, offset, size - done);
        memcpy(source->ring + (offset % source->ring_size), bytes + done, part);
        done += part;
    }
}

static enum evl_status read_ring(const struct evl_source *source, uint8_t *buffer, size_t size,
                                 uint64_t offset, struct evl_error *error)
{
    if (source->position - offset > source->ring_size)
        return evl_fail(error, EVL_ERROR_USAGE, "bytes were wanted that are no longer kept");
    size_t part = before_wrap(source, offset, size);
    memcpy(buffer, source->ring + (offset % source->ring_size), part);
    memcpy(buffer + part, source->ring, size - part);
    return EVL_OK;
}

enum evl_status evl_source_read(struct evl_source *source, uint8_t *buffer, size_t size,
                                size_t *got)
{
    *got = 0;
    if (source->error->status < 0)
        return source->error->status;
    enum evl_status status = read_next(source, buffer, size, got);
    if (source->ring)
        add_to_ring(source, buffer, *got);
    source->position += *got;
    if (source->spool_fd >= 0 && !evl_write_all(source->spool_fd, buffer, *got))
        return fail_to_spool(source);
    return status;
}

size_t evl_source_peek(struct evl_source *source, uint8_t *buffer, size_t size)
{
    size_t got = 0;
    if (source->kind == EVL_SOURCE_PUSH || read_next(source, buffer, size, &got) != EVL_OK)
        return 0;
    /* A file or memory is read from `position`, which has not moved. */
    if (source->kind == EVL_SOURCE_STREAM)
        source->unpacked =
            (struct evl_bytes){source->unpacked.data - got, source->unpacked.size + got};
    return got;
}

enum evl_status evl_source_keep(struct evl_source *source)
{
    if (source->kind == EVL_SOURCE_FILE || source->kind == EVL_SOURCE_MEMORY)
        return EVL_OK;
    source->spool_fd = evl_temporary_file();
    return source->spool_fd >= 0 ? EVL_OK : fail_to_spool(source);
}

enum evl_status evl_source_keep_last(struct evl_source *source, size_t size)
{
    source->ring = malloc(size);
    source->ring_size = size;
    return source->ring ? EVL_OK : evl_fail_memory(source->error);
}

enum evl_status evl_source_read_again(const struct evl_source *source, uint8_t *buffer, size_t size,
                                      uint64_t offset, struct evl_error *error)
{
    if (source->ring)
        return read_ring(source, buffer, size, offset, error);
    if (source->kind == EVL_SOURCE_MEMORY) {
        memcpy(buffer, source->memory.data + offset, size);
        return EVL_OK;
    }
    ssize_t got = source->kind == EVL_SOURCE_FILE
                      ? evl_read_all_at(source->fd, buffer, size, source->file_start + offset)
                      : evl_read_all_at(source->spool_fd, buffer, size, offset);
    if (got < 0)
        return evl_fail_errno(error, "cannot read it");
    if ((size_t)got < size)
        return fail_as_shrunk(error);
    return EVL_OK;
}

uint64_t evl_source_consumed(const struct evl_source *source)
{
    if (source->unpacker)
        return (uint64_t)archive_filter_bytes(source->unpacker, -1);
    return source->position;
}
