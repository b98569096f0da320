/*
 * The buffers, and their way to the sink.
 *
 * A buffer has one filler at a time, who appends without a lock and then publishes the new end.
 * Any thread can flush it meanwhile: holding the sink's lock, it sends the published events as a
 * block, whose marker goes over the bytes just before them, which have been sent already. Only the
 * filler ever moves back to the start, when the buffer is full, and it holds the same lock for
 * that.
 */
#pragma once

#include "write/sink.h"

/* Start sending to this sink, which may be none. Events from before now are dropped. */
[[nodiscard]] enum evl_status evl_buffers_connect(struct evl_any_sink sink);

/* Send all that is left, and end the log. */
void evl_buffers_disconnect(void);

[[nodiscard]] bool evl_buffers_add(uint16_t cap);

/* Nobody may be posting. */
void evl_buffers_free(void);

void evl_buffers_append(uint16_t cap, const struct evl_schema *schema,
                        const struct evl_value *values);

void evl_buffers_flush_cap(uint16_t cap);
void evl_buffers_flush(void);

void evl_buffers_before_fork(void);
void evl_buffers_after_fork(bool is_child);
