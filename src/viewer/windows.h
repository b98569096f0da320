/* A window of the timeline, as the page takes it. */
#pragma once

#include "support/output.h"
#include "viewer/rows.h"

enum { MOST_COLUMNS = 8192 };

/* The ids of the tracks that have something to show, in the order of the page. Hold the lock. */
[[nodiscard]] GArray *shown_tracks(const struct trace *trace);

/* The result is whether anything changes from one column to the next. */
bool put_window(struct output *out, struct reading *reading, struct window window,
                const GArray *track_ids);
void put_row_window(struct output *out, struct reading *reading, struct window window,
                    const struct subject_row *row);
