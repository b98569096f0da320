#include "live/copies.h"

#include "base/file.h"
#include "support/message.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <sys/stat.h>
#include <unistd.h>

static int create(const char *path)
{
    constexpr mode_t mode = 0666;
    return open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
}

struct copies copies_open(const char *path)
{
    if (strcmp(path, "-") == 0)
        fail_usage("standard output is for the figures\nName a file to save the log to.");
    int fd = create(path);
    if (fd < 0 && errno == EEXIST)
        fail("%s exists already\nSave to another name, or remove it first.", path);
    if (fd < 0)
        fail("cannot create %s: %s\nName a file in a folder that you can write to.", path,
             strerror(errno));
    return (struct copies){.first_path = path, .path = g_strdup(path), .fd = fd};
}

static void give_up(struct copies *copies)
{
    print_warning("cannot write to %s: %s\nWatching goes on, but nothing more is saved.",
                  copies->path, strerror(errno));
    copies->has_failed = true;
}

static void begin_next_file(struct copies *copies)
{
    g_free(copies->path);
    copies->path = unused_name(copies->first_path);
    copies->fd = create(copies->path);
    copies->size = 0;
    if (copies->fd >= 0)
        print_notice("saving this run to %s", copies->path);
}

void copies_write(struct copies *copies, struct evl_bytes bytes)
{
    if (copies->has_failed)
        return;
    if (copies->fd < 0)
        begin_next_file(copies);
    if (copies->fd < 0 || !evl_write_all(copies->fd, bytes.data, bytes.size))
        give_up(copies);
    copies->size += bytes.size;
}

void copies_end_stream(struct copies *copies)
{
    if (copies->fd >= 0 && close(copies->fd) != 0 && !copies->has_failed)
        give_up(copies);
    copies->fd = -1;
}

void copies_close(struct copies *copies)
{
    if (copies->fd >= 0 && copies->size == 0)
        unlink(copies->path);
    copies_end_stream(copies);
    g_free(copies->path);
}

char *unused_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    const char *name = slash ? slash + 1 : path;
    const char *dot = strrchr(name, '.');
    const char *extension = dot && dot > name ? dot : name + strlen(name);
    char *unused = g_strdup(path);
    for (unsigned number = 2; lstat(unused, &(struct stat){}) == 0; number++) {
        g_free(unused);
        unused = g_strdup_printf("%.*s.%u%s", (int)(extension - path), path, number, extension);
    }
    return unused;
}
