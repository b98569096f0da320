/*
 * The loop of `watch`: reading, and at each interval telling the screen, the lines and the metrics.
 */
#pragma once

#include "cli/command.h"
#include "live/control.h"
#include "live/metrics.h"
#include "live/watcher.h"

struct watching {
    const struct arguments *arguments;
    struct watcher watcher;
    enum : uint8_t { SHOW_SCREEN, SHOW_LINES, SHOW_NOTHING } display;
    int64_t interval_us;
    struct metrics *metrics; /* may be null */

    unsigned controls;       /* a bit for each `enum control` to send on every connection */
    int64_t census_every_us; /* 0 is never */

    /* The rest starts as zeros. */
    struct report *report; /* the latest, or null */
    uint64_t connections;
    int64_t next_census_us;
};

/* Until the feed closes, or the user stops it. */
enum exit_code watch(struct watching *watching);
