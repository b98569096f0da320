/* The viewer, and requests to it with no socket in between. */
#pragma once

#include "harness.h"
#include "viewer/api.h"

struct browser {
    struct log *log;
    struct api api;
};

/* It takes over a log that has not been read yet. */
struct browser browser_open(struct log *log);
void browser_close(struct browser *browser);

/* Ask for a path under the token, with its query: "locate?time=5". */
[[gnu::format(printf, 2, 3)]] enum http_status browse(struct browser *browser, const char *format,
                                                      ...);

/* Ask for all that the page shows, of the whole log and of a part. */
void browse_everything(struct browser *browser);
