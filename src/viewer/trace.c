#include "viewer/trace.h"

#include "select/analyses.h"
#include "viewer/old_labels.h"
#include "viewer/rows.h"
#include "viewer/tables.h"

/* The index's lanes and checkpoints each take up to a share of the log's size, within a limit. */
static constexpr uint64_t LOG_BYTES_PER_INDEX_BYTE = 5;
static constexpr uint64_t MOST_LANE_BYTES = 256 * MIB;
static constexpr uint64_t MOST_CHECKPOINT_BYTES = 64 * MIB;

/* Detail is painted a segment at a time, and this much takes well under a millisecond. */
static constexpr uint64_t SMALLEST_SEGMENT_BYTES = 256 * KIB;

static constexpr uint64_t FEWEST_EVENTS_FOR_THREAD = 150'000;

enum { MOST_PAINTERS = 2 };

const struct painter *const *const LAYER_PAINTERS[LAYER_COUNT] = {
    [RUNTIME_LAYER] = (const struct painter *const[]){&CAP_PAINTER, &MEMORY_PAINTER, nullptr},
    [SPAN_LAYER] = (const struct painter *const[]){&SPAN_PAINTER, nullptr},
};

/* About how many lanes will have something in most segments. */
static uint64_t busy_lanes(const struct evl_index *index)
{
    constexpr uint64_t shared = 6;
    constexpr uint64_t of_spans = 16;
    uint64_t of_cap = lane_count(TRACK_CAP) + lane_count(TRACK_CAP_ALLOCATION);
    if (evl_id_set_has(&index->ids, EVL_CREATE_SPARK_THREAD) ||
        !evl_id_set_has(&index->ids, EVL_RUN_THREAD))
        of_cap += lane_count(TRACK_SPARKS_USED) + lane_count(TRACK_SPARK_POOL);
    uint64_t caps = 0;
    for (size_t cap = 0; cap < index->cap_count; cap++)
        caps += index->cap_latest_ns[cap] > 0;
    return shared + (caps * of_cap) +
           (evl_id_set_has_class(&index->ids, EVL_CLASS_USER) * of_spans);
}

static uint64_t allowance(const struct log *log, uint64_t limit)
{
    return min_u64(log->scanner.health.bytes / LOG_BYTES_PER_INDEX_BYTE, limit);
}

static uint64_t segment_bytes(const struct log *log)
{
    uint64_t count = allowance(log, MOST_LANE_BYTES) / (busy_lanes(&log->index) * BLOCK_SIZE);
    /* Halving leaves the average segment about two thirds full. */
    return max_u64(log->scanner.health.bytes / max_u64(count, 1) * 3 / 2, SMALLEST_SEGMENT_BYTES);
}

struct trace *trace_new(struct log *snapshot, struct view_options options)
{
    struct trace *trace = g_atomic_rc_box_new0(struct trace);
    trace->log = snapshot;
    trace->options = options;
    trace->span = (struct range){snapshot->index.earliest_ns, snapshot->index.latest_ns};
    trace->segments = segments_of_log(&snapshot->index, segment_bytes(snapshot));
    trace->milestones = g_new0(struct milestone, trace->segments.count + 1);
    for (size_t i = 0; i < LAYER_COUNT; i++)
        trace->layers[i] = layer_of_index(&trace->segments, trace->span.from_ns);
    g_rw_lock_init(&trace->lock);
    g_mutex_init(&trace->rows_lock);
    return trace;
}

struct trace *trace_acquire(struct trace *trace)
{
    return g_atomic_rc_box_acquire(trace);
}

static void trace_clear(void *item)
{
    struct trace *trace = item;
    rows_clear(trace);
    for (size_t i = 0; i < trace->segments.count; i++)
        g_clear_pointer(&trace->milestones[i].checkpoint, checkpoint_free);
    for (size_t i = 0; i < LAYER_COUNT; i++)
        layer_free(trace->layers[i]);
    g_clear_pointer(&trace->stages, stages_free);
    g_bytes_unref(trace->findings);
    g_free(trace->milestones);
    g_free(trace->segments.items);
    log_snapshot_free(trace->log);
    g_rw_lock_clear(&trace->lock);
    g_mutex_clear(&trace->rows_lock);
}

void trace_release(struct trace *trace)
{
    g_atomic_rc_box_release_full(trace, trace_clear);
}

/* Some painters at work on one layer. */
struct painting {
    struct easel easel;
    const struct painter *const *painters;
    void *states[MOST_PAINTERS];
};

static void painting_start(struct painting *painting, struct easel easel,
                           const struct painter *const *painters)
{
    *painting = (struct painting){easel, painters};
    for (size_t i = 0; painters[i]; i++)
        painting->states[i] = painters[i]->start(&painting->easel);
}

static void painting_finish(struct painting *painting, uint64_t end_ns)
{
    layer_finish(painting->easel.layer, end_ns);
    for (size_t i = 0; painting->painters[i]; i++)
        painting->painters[i]->free(painting->states[i]);
}

struct builder {
    struct trace *trace;
    struct model *model;
    uint64_t events;
    uint64_t checkpoint_bytes;
};

/* Whole checkpoints spend the allowance no faster than the log is read. */
static bool can_afford_whole(struct builder *builder)
{
    const struct log *log = builder->trace->log;
    double share_read = (double)builder->events / (double)log->scanner.health.events;
    uint64_t bytes = builder->checkpoint_bytes + checkpoint_estimate(builder->model);
    if ((double)bytes > share_read * (double)allowance(log, MOST_CHECKPOINT_BYTES))
        return false;
    builder->checkpoint_bytes = bytes;
    return true;
}

static void end_segment(struct builder *builder)
{
    struct trace *trace = builder->trace;
    size_t next = ++trace->done_segments;
    struct milestone *milestone = &trace->milestones[next];
    milestone->events_before = builder->events;
    if (next == trace->segments.count)
        return;
    bool is_whole = can_afford_whole(builder);
    milestone->checkpoint =
        checkpoint_new(builder->model, trace->segments.items[next].from_ns, is_whole);
    milestone->last_whole = is_whole ? next : milestone[-1].last_whole;
}

static void build_from(struct builder *builder, const struct evl_event *events, size_t count)
{
    struct trace *trace = builder->trace;
    while (count > 0) {
        size_t taken = count;
        if (trace->done_segments + 1 < trace->segments.count) {
            uint64_t end_ns = segment_end(trace->segments.items[trace->done_segments]);
            while (taken > 0 && events[taken - 1].time_ns >= end_ns)
                taken--;
        }
        model_feed(builder->model, events, taken);
        builder->events += taken;
        events += taken;
        count -= taken;
        if (count > 0)
            end_segment(builder);
    }
}

static void run_over_log(struct builder *builder, struct log *log)
{
    struct pass pass = pass_begin(log, evl_select_all());
    for (const struct evl_batch *batch; (batch = pass_next_batch(&pass));) {
        g_rw_lock_writer_lock(&builder->trace->lock);
        build_from(builder, batch->events, batch->count);
        g_rw_lock_writer_unlock(&builder->trace->lock);
    }
    pass_end(&pass);
}

char *trace_build(struct trace *trace, struct supervisor supervisor)
{
    struct reading reading = reading_of(trace, supervisor);
    struct model *model = log_new_model(&reading.log, ALL_TIME);
    struct builder builder = {trace, model};
    struct analysis_options options = {.health = &reading.log.scanner.health};
    struct analyses analyses = analyses_start(model, &options, ANALYSES(&DIAGNOSIS_ANALYSIS));
    struct subject subject = {trace->options.prefixes};
    struct painting paintings[LAYER_COUNT];

    g_rw_lock_writer_lock(&trace->lock);
    trace->stages = stages_new(model, &trace->segments);
    for (size_t i = 0; i < LAYER_COUNT; i++)
        painting_start(&paintings[i], (struct easel){model, trace->layers[i], &subject},
                       LAYER_PAINTERS[i]);
    g_rw_lock_writer_unlock(&trace->lock);

    run_over_log(&builder, &reading.log);

    g_rw_lock_writer_lock(&trace->lock);
    while (trace->done_segments < trace->segments.count)
        end_segment(&builder);
    model_finish(model);
    for (size_t i = 0; i < LAYER_COUNT; i++)
        painting_finish(&paintings[i], trace->span.to_ns);
    struct report *report = analyses_report(&analyses, &reading.log);
    trace->findings = tables_of(report);
    trace->is_built = true;
    g_rw_lock_writer_unlock(&trace->lock);

    report_free(report);
    analyses_free(&analyses);
    model_free(model);
    return reading.log.error.status < 0 ? g_strdup(reading.log.error.text) : nullptr;
}

size_t trace_resume_point(const struct trace *trace, uint64_t time_ns, bool needs_whole)
{
    size_t segment = MIN(segment_at(&trace->segments, time_ns), trace->done_segments);
    return needs_whole ? trace->milestones[segment].last_whole : segment;
}

size_t trace_birth_of(const struct trace *trace, uint32_t thread)
{
    size_t low = 0;
    for (size_t high = MIN(trace->done_segments + 1, trace->segments.count); high - low > 1;) {
        size_t middle = (low + high) / 2;
        if (trace->milestones[middle].checkpoint->highest_thread < thread)
            low = middle;
        else
            high = middle;
    }
    return low;
}

struct reading reading_of(struct trace *trace, struct supervisor supervisor)
{
    struct reading reading = {trace, *trace->log};
    reading.log.supervisor = supervisor;
    return reading;
}

void reading_run(struct reading *reading, struct model *model, bool needs_whole)
{
    const struct trace *trace = reading->trace;
    size_t segment = trace_resume_point(trace, model->range.from_ns, needs_whole);
    log_run_model_from(&reading->log, model, trace->milestones[segment].checkpoint);
}

struct watch {
    struct supervisor supervisor;
    const struct easel *easel;
};

static bool is_done_or_unwanted(void *state)
{
    const struct watch *watch = state;
    return watch->easel->is_done || supervisor_says_stop(watch->supervisor);
}

void reading_paint(struct reading *reading, struct layer *layer,
                   const struct painter *const *painters, const struct subject *subject,
                   size_t first_segment, uint64_t end_ns)
{
    /* A range that starts at 0 leaves intervals their true beginnings. */
    struct model *model = log_new_model(&reading->log, (struct range){0, end_ns});
    struct painting painting;
    struct old_labels *labels = old_labels_new(reading, first_segment);
    painting_start(&painting, (struct easel){model, layer, subject, old_label_of, labels},
                   painters);

    const struct milestone *milestones = reading->trace->milestones;
    size_t end = segment_at(&reading->trace->segments, end_ns - 1) + 1;
    reading->log.reads_little =
        milestones[end].events_before - milestones[first_segment].events_before <
        FEWEST_EVENTS_FOR_THREAD;
    struct watch watch = {reading->log.supervisor, &painting.easel};
    if (watch.supervisor.wants_to_stop)
        reading->log.supervisor = (struct supervisor){is_done_or_unwanted, &watch};
    log_run_model_from(&reading->log, model, reading->trace->milestones[first_segment].checkpoint);
    reading->log.supervisor = watch.supervisor;

    painting_finish(&painting, min_u64(end_ns, reading->trace->span.to_ns));
    old_labels_free(labels);
    model_free(model);
}
