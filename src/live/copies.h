/*
 * Raw copies of the streams that are watched, a file for each: app.eventlog, app.2.eventlog and so
 * on. They are written in place, so that a crash loses nothing, and they never replace a file.
 */
#pragma once

#include "base/util.h"

struct copies {
    const char *first_path;
    char *path; /* of the latest */
    int fd;     /* -1 between streams, and after a failure */
    uint64_t size;
    bool has_failed;
};

/* It ends the program if the first file exists, or cannot be made. */
struct copies copies_open(const char *path);

/* A failure is only told: the program that is being watched must still have its reader. */
void copies_write(struct copies *copies, struct evl_bytes bytes);

/* The next bytes go to a new file. */
void copies_end_stream(struct copies *copies);
void copies_close(struct copies *copies);

/* The first of app.eventlog, app.2.eventlog and so on that does not exist, for g_free(). */
[[nodiscard]] char *unused_name(const char *path);
