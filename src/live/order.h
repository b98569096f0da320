/*
 * Time order for a log that has no end. Its latest chunks wait in the source's ring, and go through
 * the usual merge a stretch of time at a time. What is older than the frontier when it comes is
 * late.
 */
#pragma once

#include "read/merge.h"

#include <glib.h>

struct order {
    struct evl_scanner *scanner; /* its source keeps its last bytes */
    uint64_t frontier_ns;        /* all that was earlier has been released */
    GArray *held;                /* in file order */
};

typedef void order_taker(void *state, const struct evl_event *events, size_t count);

struct order order_new(struct evl_scanner *scanner);
void order_free(struct order *order);

/* Hold events as the scanner has just given them. Their times lie within these two. */
void order_hold(struct order *order, const struct evl_event *events, size_t count,
                uint64_t earliest_ns, uint64_t latest_ns, int64_t now_us);

/* The frontier that would release whatever had arrived by then. */
uint64_t order_frontier_after(const struct order *order, int64_t arrived_us);

/* The frontier that leaves room for `size` more bytes; 0 if there is room. */
uint64_t order_frontier_for_room(const struct order *order, size_t size);

/* Move the frontier, and give what it passes in time order. UINT64_MAX releases everything. */
void order_release(struct order *order, uint64_t frontier_ns, order_taker *take, void *state);
