/*
 * Threads' labels, for a pass over a log. A thread is labelled only after its first events, so this
 * reads ahead by a fixed number of labels, and forgets threads that have finished.
 */
#pragma once

#include "log/log.h"

struct labels;

[[nodiscard]] struct labels *labels_new(struct log *log);
void labels_free(struct labels *labels);

/* Call this after each event of the pass, from the start of the log. */
void labels_advance(struct labels *labels, const struct evl_event *event);

/* Null if the thread has none. It has the shape of `label_of` in struct event_style. */
struct evl_bytes labels_find(void *labels, uint32_t thread);
