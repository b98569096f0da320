/* The rows of chosen threads and groups. Each is indexed when it is first asked for. */
#pragma once

#include "viewer/trace.h"

struct subject_row {
    struct subject subject;
    const struct painter *const *painters;
    struct track_id track;
    struct layer *layer;
};

/* For a trace that is built. A null `group` means the thread. Null if the reading was stopped. */
[[nodiscard]] struct subject_row *row_acquire(struct reading *reading, uint32_t thread,
                                              const char *group);
void row_release(struct subject_row *row);

void rows_clear(struct trace *trace);
