/*
 * The log's clock. Reading the monotonic clock costs more than all the rest of an event, so each
 * buffer reads it about once in 100 µs, and goes by the cycle counter in between. An error in the
 * counter's rate thus never has the time to grow.
 */
#pragma once

#include <evlog/writer.h>
#include <time.h>

/* A reading of both clocks at one moment. */
struct evl_anchor {
    uint64_t ticks, ns;
};

/* What a buffer has measured of the counter's rate; {} is the start state. */
struct evl_tick_rate {
    struct evl_anchor since;
    uint64_t scale;
    bool is_steady;
};

/* Bring `line->last_ns` up to date from the monotonic clock, and renew the lease if possible. */
void evl_clock_renew(struct evl_clock_line *line, struct evl_tick_rate *rate);

uint64_t evl_timespec_ns(struct timespec time);
