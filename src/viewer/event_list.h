/* The raw events as numbered rows in time order, and searching them. The trace must be built. */
#pragma once

#include "support/output.h"
#include "viewer/trace.h"

enum { MOST_EVENT_ROWS = 1000, LONGEST_SEARCH = 200 };

static inline uint64_t event_count(const struct trace *trace)
{
    return trace->milestones[trace->segments.count].events_before;
}

/* How many events come before a time. */
uint64_t row_at_time(struct reading *reading, uint64_t time_ns);

void put_event_rows(struct output *out, struct reading *reading, uint64_t first, size_t count);

struct found_event {
    bool is_found;
    uint64_t row, time_ns;
};

/*
 * The nearest event from `row` on, or before it, whose type or text has `text` in either case. That
 * is valid UTF-8, and not longer than LONGEST_SEARCH.
 */
struct found_event search_events(struct reading *reading, const char *text, uint64_t row,
                                 bool is_backward);
