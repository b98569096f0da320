/* A sorted pass reads its events on one core and uses them on another. */
#pragma once

#include <evlog/evlog.h>

/* Ask for the payload of an event that comes a little after this one, and before `end`. */
static inline void prefetch_after(const struct evl_event *event, const struct evl_event *end)
{
    constexpr int distance = 24;
    if (end - event > distance)
        __builtin_prefetch(event[distance].payload);
}
