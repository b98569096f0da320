/* What each cap did, its instant events, and its sparks. */
#include "render/event_forms.h"
#include "viewer/timeline/painter.h"

static const enum instant INSTANTS[EVL_ID_COUNT] = {
    [EVL_USER_MARKER] = INSTANT_MARKER,
    [EVL_USER_MSG] = INSTANT_MESSAGE,
    [EVL_USER_BINARY_MSG] = INSTANT_MESSAGE,
    [EVL_LOG_MSG] = INSTANT_MESSAGE,
    [EVL_SHUTDOWN] = INSTANT_SHUTDOWN,
    [EVL_CAP_DELETE] = INSTANT_SHUTDOWN,
    [EVL_REQUEST_SEQ_GC] = INSTANT_GC_REQUEST,
    [EVL_REQUEST_PAR_GC] = INSTANT_GC_REQUEST,
    [EVL_MIGRATE_THREAD] = INSTANT_MIGRATION,
    [EVL_CREATE_THREAD] = INSTANT_NEW_THREAD,
    [EVL_THREAD_WAKEUP] = INSTANT_WAKEUP,
    [EVL_THREAD_RUNNABLE] = INSTANT_WAKEUP,
    [EVL_RUN_SPARK] = INSTANT_SPARK,
    [EVL_STEAL_SPARK] = INSTANT_SPARK,
    [EVL_SPARK_CREATE] = INSTANT_SPARK,
    [EVL_SPARK_DUD] = INSTANT_SPARK,
    [EVL_SPARK_OVERFLOW] = INSTANT_SPARK,
    [EVL_SPARK_RUN] = INSTANT_SPARK,
    [EVL_SPARK_STEAL] = INSTANT_SPARK,
    [EVL_SPARK_FIZZLE] = INSTANT_SPARK,
    [EVL_SPARK_GC] = INSTANT_SPARK,
    [EVL_HEAP_PROF_SAMPLE_BEGIN] = INSTANT_SAMPLE,
    [EVL_PERF_COUNTER] = INSTANT_SAMPLE,
    [EVL_PERF_TRACEPOINT] = INSTANT_SAMPLE,
};

struct cap_painter {
    struct easel *easel;
    struct layer *layer;
    GPtrArray *tracks; /* by a cap's number */
    struct track *events;
    struct observer observer;
    enum evl_id instant_ids[EVL_ID_COUNT];
};

[[gnu::noinline]] static struct track *add_track(struct cap_painter *painter, uint16_t cap)
{
    if (cap >= painter->tracks->len)
        g_ptr_array_set_size(painter->tracks, cap + 1);
    painter->tracks->pdata[cap] = layer_track(painter->layer, (struct track_id){TRACK_CAP, cap});
    return painter->tracks->pdata[cap];
}

static inline struct track *track_of(struct cap_painter *painter, uint16_t cap)
{
    bool is_known = cap < painter->tracks->len && painter->tracks->pdata[cap];
    return LIKELY(is_known) ? painter->tracks->pdata[cap] : add_track(painter, cap);
}

[[gnu::noinline]] static void add_bar(const struct cap_painter *painter, struct track *track,
                                      const struct cap_interval *interval)
{
    struct bar bar = {interval->range, .cap = interval->cap->number, .lane = interval->state};
    const struct thread *thread = interval->thread;
    if (thread) {
        const struct easel *easel = painter->easel;
        bool has_stopped = thread->has_finished ||
                           (thread->state != THREAD_RUNNING && thread->state != THREAD_GONE);
        bar.thread = thread->id;
        bar.text = thread->label.data || !easel->label_of
                       ? thread->label
                       : easel->label_of(easel->labels, thread->id);
        bar.note = has_stopped ? status_names(thread->stop_status).text : nullptr;
    }
    layer_add_bar(painter->layer, track, bar);
}

static void on_cap_interval(void *state, const struct cap_interval *interval)
{
    struct cap_painter *painter = state;
    if (interval->state == CAP_IDLE)
        return;
    struct track *track = track_of(painter, interval->cap->number);
    lane_cover(&track->lanes[interval->state], interval->range);
    if (UNLIKELY(layer_wants_bar(painter->layer, interval->range)))
        add_bar(painter, track, interval);
}

static void on_instant(void *state, const struct evl_event *event)
{
    struct cap_painter *painter = state;
    if (LIKELY(event->cap != EVL_NO_CAP))
        lane_mark(&track_of(painter, event->cap)->lanes[LANE_CAP_INSTANTS], event->time_ns,
                  INSTANTS[event->id]);
    if (UNLIKELY(event->cap == EVL_NO_CAP || event->id == EVL_USER_MARKER))
        lane_mark(&painter->events->lanes[0], event->time_ns, INSTANTS[event->id]);
}

static struct lane *lanes_of(const struct cap_painter *painter, enum track_kind kind,
                             const struct cap *cap)
{
    return layer_track(painter->layer, (struct track_id){kind, cap->number})->lanes;
}

static void on_spark_sample(void *state, const struct spark_sample *sample)
{
    const struct cap_painter *painter = state;
    uint64_t now_ns = painter->easel->model->now_ns;
    const struct evl_spark_counters *change = &sample->change;
    const uint64_t made[] = {change->created, change->dud, change->overflowed};
    const uint64_t used[] = {change->converted, change->fizzled, change->gcd};
    struct lane *made_lanes = lanes_of(painter, TRACK_SPARKS_MADE, sample->cap);
    struct lane *used_lanes = lanes_of(painter, TRACK_SPARKS_USED, sample->cap);
    for (size_t i = 0; i < COUNT_OF(made); i++) {
        lane_spread(&made_lanes[i], now_ns, made[i]);
        lane_spread(&used_lanes[i], now_ns, used[i]);
    }
    struct lane *pool = lanes_of(painter, TRACK_SPARK_POOL, sample->cap);
    lane_hold(&pool[LANE_MEAN_POOL], now_ns, (float)change->remaining);
    lane_hold(&pool[LANE_LARGEST_POOL], now_ns, (float)change->remaining);
}

/* A cap that was only ever idle gets a row too. */
static void on_finish(void *state)
{
    const GPtrArray *caps = ((struct cap_painter *)state)->easel->model->caps;
    for (guint i = 0; i < caps->len; i++)
        track_of(state, ((const struct cap *)caps->pdata[i])->number);
}

static void *start(struct easel *easel)
{
    struct cap_painter *painter = g_new(struct cap_painter, 1);
    *painter = (struct cap_painter){
        .easel = easel,
        .layer = easel->layer,
        .tracks = g_ptr_array_new(),
        .events = layer_track(easel->layer, (struct track_id){TRACK_EVENTS}),
        .observer = {.cap_interval = on_cap_interval,
                     .spark_sample = on_spark_sample,
                     .event = on_instant,
                     .event_ids = painter->instant_ids,
                     .finish = on_finish},
    };
    for (size_t id = 0; id < EVL_ID_COUNT; id++) {
        if (INSTANTS[id] != INSTANT_NONE)
            painter->instant_ids[painter->observer.event_id_count++] = (enum evl_id)id;
    }
    const struct log_outline *outline = &easel->model->outline;
    for (size_t cap = 0; cap < outline->cap_count; cap++) {
        if (outline->cap_latest_ns[cap] > 0)
            add_track(painter, (uint16_t)cap);
    }
    model_observe(easel->model, &painter->observer, painter);
    return painter;
}

static void free_painter(void *state)
{
    g_ptr_array_unref(((struct cap_painter *)state)->tracks);
    g_free(state);
}

const struct painter CAP_PAINTER = {false, start, free_painter};
