/* Finding where one event ends and the next begins. */
#pragma once

#include "read/header.h"

/* A place in a log, and the bytes from there that are at hand. */
struct evl_frame {
    const struct evl_header *header;
    const uint8_t *at;
    const uint8_t *end;
    uint64_t offset; /* of `at` in the log */
    uint16_t cap;
    uint64_t earliest_ns, latest_ns; /* an event outside these times is not an ordinary one */
};

static inline size_t evl_frame_left(const struct evl_frame *frame)
{
    return (size_t)(frame->end - frame->at);
}

static inline void evl_frame_skip(struct evl_frame *frame, size_t size)
{
    frame->at += size;
    frame->offset += size;
}

/*
 * The fast path: take up to `room` ordinary events, and stop at anything that needs a second look,
 * such as a block marker, a long message, or the last bytes at hand.
 */
size_t evl_frame_ordinary(struct evl_frame *frame, struct evl_event *events, size_t room);

enum evl_peek : uint8_t { EVL_PEEK_EVENT, EVL_PEEK_PARTIAL, EVL_PEEK_UNDECLARED };

/* Frame any one event, without moving past it. `is_all`: no bytes will follow those at hand. */
enum evl_peek evl_frame_peek(const struct evl_frame *frame, bool is_all, struct evl_event *event);
