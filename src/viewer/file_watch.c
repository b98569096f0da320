#include "viewer/file_watch.h"

#include <sys/stat.h>

enum { TAIL_SIZE = 256 };

struct file_watch {
    const struct evl_source *source;
    char *path;
    struct stat file;

    /* The last bytes have times in them, so no other run's log has the same there. */
    uint8_t tail[TAIL_SIZE];
    size_t tail_size;
    uint64_t tail_offset;
};

static bool read_tail(const struct file_watch *watch, uint8_t tail[TAIL_SIZE])
{
    struct evl_error error = {};
    return evl_source_read_again(watch->source, tail, watch->tail_size, watch->tail_offset,
                                 &error) == EVL_OK;
}

struct file_watch *file_watch_new(const struct log *log, const char *path)
{
    struct file_watch *watch = g_new0(struct file_watch, 1);
    watch->source = &log->source;
    watch->path = g_strdup(path);
    stat(path, &watch->file);
    watch->tail_size = min_u64(log->source.position, TAIL_SIZE);
    for (size_t i = 0; i < log->index.chunk_count; i++) {
        uint64_t end = log->index.chunks[i].offset + log->index.chunks[i].size;
        watch->tail_offset = max_u64(watch->tail_offset, sub_capped(end, watch->tail_size));
    }
    read_tail(watch, watch->tail);
    return watch;
}

void file_watch_free(struct file_watch *watch)
{
    g_free(watch->path);
    g_free(watch);
}

const char *file_watch_check(const struct file_watch *watch, bool *is_unreadable)
{
    uint8_t tail[TAIL_SIZE];
    if (!read_tail(watch, tail) || memcmp(tail, watch->tail, watch->tail_size) != 0) {
        *is_unreadable = true;
        return "the file has been truncated or overwritten since it was opened\n"
               "Start evlog view again. With --follow, it keeps up with each new run.";
    }
    struct stat now;
    if (!S_ISREG(watch->file.st_mode))
        return nullptr;
    if (stat(watch->path, &now) != 0 || now.st_ino != watch->file.st_ino ||
        now.st_dev != watch->file.st_dev || now.st_size != watch->file.st_size)
        return "the file has been replaced, removed or added to since it was opened\n"
               "This is still the log as it was. Start evlog view again to see the new one.";
    return nullptr;
}
