/*
 * A log as the viewer holds it: the timeline's index, and checkpoints to run the model from. One
 * run of the model builds it. Meanwhile, other threads may read the segments that are done.
 */
#pragma once

#include "log/log.h"
#include "viewer/stages.h"
#include "viewer/timeline/painter.h"

struct view_options {
    struct span_prefixes prefixes;
    bool includes_environment;
};

/* The start of a segment. */
struct milestone {
    uint64_t events_before;
    struct checkpoint *checkpoint; /* null at the first */
    size_t last_whole;             /* the latest segment up to here with a whole one, or 0 */
};

enum layer_name : uint8_t { RUNTIME_LAYER, SPAN_LAYER, LAYER_COUNT };

/* Each list ends with null. */
extern const struct painter *const *const LAYER_PAINTERS[LAYER_COUNT];

struct trace {
    struct log *log; /* a snapshot */
    struct view_options options;
    struct range span;
    struct segments segments;

    /* It guards the rest while the trace is being built. */
    GRWLock lock;
    size_t done_segments;
    struct milestone *milestones; /* one more than there are segments */
    struct layer *layers[LAYER_COUNT];

    /* These are for use once it is built. */
    bool is_built;
    struct stages *stages;
    GBytes *findings; /* of the whole log, as the page takes them */

    GMutex rows_lock;
    GQueue rows; /* the layers of threads and groups, for rows.c */
};

/* It takes over the snapshot. Traces are counted references. */
[[nodiscard]] struct trace *trace_new(struct log *snapshot, struct view_options options);
struct trace *trace_acquire(struct trace *trace);
void trace_release(struct trace *trace);

/* The result is null, or why the log could not be read, for g_free(). */
[[nodiscard]] char *trace_build(struct trace *trace, struct supervisor supervisor);

/* The latest segment that is done or under way, starts by `time_ns`, and has such a checkpoint. */
size_t trace_resume_point(const struct trace *trace, uint64_t time_ns, bool needs_whole);

/* A segment before whose start the thread had not been seen: the latest that is known to be so. */
size_t trace_birth_of(const struct trace *trace, uint32_t thread);

/* One thread's use of a trace. A failure to read shows in `log.error`. */
struct reading {
    struct trace *trace;
    struct log log;
};

struct reading reading_of(struct trace *trace, struct supervisor supervisor);

/* Run a model that has its observers, from the last such checkpoint before its range. */
void reading_run(struct reading *reading, struct model *model, bool needs_whole);

/* Paint a layer, by running the model from the start of a segment until `end_ns`. */
void reading_paint(struct reading *reading, struct layer *layer,
                   const struct painter *const *painters, const struct subject *subject,
                   size_t first_segment, uint64_t end_ns);
