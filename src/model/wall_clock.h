/* A log's own clock, tied to the time of day. */
#pragma once

#include "schema/schema.h"
#include "support/units.h"

/* A log may claim any date, and this holds them all. */
__extension__ typedef __int128 wide_ns;

/* The Unix time at which the log's clock read 0, from a WALL_CLOCK_TIME event. */
static inline wide_ns epoch_of(const struct evl_event *event)
{
    struct evl_wall_clock_time wall = evl_decode_wall_clock_time(event);
    return ((wide_ns)wall.sec * NS_PER_S) + wall.nsec - event->time_ns;
}

/* From 1970 to 2262. */
static inline bool is_sensible_date(wide_ns unix_ns)
{
    return unix_ns >= 0 && unix_ns <= INT64_MAX;
}
