/* From a feed's bytes to runs: each stream is one, unless a later header in it starts the clock
 * anew. */
#pragma once

#include "live/copies.h"
#include "live/feed.h"
#include "live/vitals.h"

enum { STREAM_START_SIZE = EVL_MARKER_SIZE + EVL_HEADER_MAGIC_SIZE };

/* Set the first group of members, and leave the rest zeros. */
struct watcher {
    struct feed *feed;
    struct copies *copies; /* may be null */
    struct vitals_options options;
    size_t held_size;        /* of the log's last bytes, in which events wait for quiet caps */
    bool is_once;            /* a file's end marker ends the watch */
    struct evl_bytes header; /* owned; for a stream that lacks one. It becomes the latest seen */

    /* `path` is a file that holds just this run, or null. */
    void (*on_run_end)(void *state, struct vitals *vitals, const char *path);
    void *state;

    struct vitals *vitals; /* of the run that is under way, or null */
    uint64_t runs;
    bool found_damage;

    enum : uint8_t { STREAM_NONE, STREAM_STARTING, STREAM_SCANNING, STREAM_REFUSED } stage;
    uint8_t start[STREAM_START_SIZE];
    size_t start_size;
    bool starts_file; /* the stream is a file's, from its first byte */
    struct evl_error error;
    struct evl_source source;
    struct evl_scanner scanner;
    uint64_t headers_seen, problems_told, problems_before_run, runs_before_stream;
    bool has_told_of_lateness;
};

/* Take what the feed has, waiting for at most `timeout_ms`. False once it has no more to come. */
[[nodiscard]] bool watcher_step(struct watcher *watcher, int timeout_ms);

/* End the run that is under way, and free what the watcher owns. */
void watcher_stop(struct watcher *watcher);
