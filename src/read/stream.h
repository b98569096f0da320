/* A merge that runs ahead on a second thread, so that sorting and its reader overlap. */
#pragma once

#include "read/merge.h"

struct evl_stream;

/* Null if memory has run out. Other failures are evl_stream_next()'s result, and go to `error`. */
[[nodiscard]] struct evl_stream *evl_stream_open(const struct evl_index *index,
                                                 struct evl_selection selection, bool may_run_ahead,
                                                 struct evl_error *error);
void evl_stream_close(struct evl_stream *stream);

/* EVL_OK with a batch that lasts until the next call; EVL_END; or an error. */
[[nodiscard]] enum evl_status evl_stream_next(struct evl_stream *stream,
                                              const struct evl_batch **batch);
