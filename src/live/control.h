/* The commands that a program which uses eventlog-socket takes over its connection. */
#pragma once

#include "live/feed.h"

/* As the wire has them. */
enum control : uint8_t {
    START_PROFILING = 1,
    STOP_PROFILING,
    START_HEAP_PROFILING,
    STOP_HEAP_PROFILING,
    REQUEST_CENSUS,
};

/* False if there is no connection. The program never replies. */
[[nodiscard]] bool control_send(struct feed *feed, enum control command);
