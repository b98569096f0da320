/*
 * Which events a log is known to lack. An edited log is complete in its framing, whatever its
 * inputs were, so it carries this knowledge as notes in its header: in the extension of the block
 * marker's type, which other readers skip.
 */
#pragma once

#include "log/log.h"

/* A set of these is their bitwise "or". */
enum gap : uint8_t {
    GAP_AT_END = 1 << 0,     /* it was cut short, so some caps' last events are missing */
    GAP_INSIDE = 1 << 1,     /* it was damaged, or logging was off for a while */
    GAP_IN_LIVES = 1 << 2,   /* some of its threads and tasks come and go unannounced */
    GAP_MIXED_RUNS = 1 << 3, /* it joins logs of different runs, whose times overlap */
};

/* Those that its header tells of. */
unsigned noted_gaps(const struct log *log);

/* Those, and the ones that reading it to its end has found. */
unsigned log_gaps(const struct log *log);

/* An extension with notes of `gaps` added, for bytes_free(). */
[[nodiscard]] struct evl_bytes with_gap_notes(struct evl_bytes extension, unsigned gaps);
