#include "live/activity.h"

#include "analysis/thread_names.h"

/*
 * Spans whose names hold an id, or that never end, would fill the memory. A new model forgets them.
 */
static constexpr guint MOST_SPAN_NAMES = 50'000;
static constexpr uint64_t MOST_OPEN_SPANS = 200'000;

/* A model, and its observers. */
struct timeline {
    struct activity *activity;
    struct model *model;
    size_t slot;
    struct named_table names;
    struct spans *spans;
    uint16_t only_cap;            /* of a stretch of late events; otherwise EVL_NO_CAP */
    bool follows_gap;             /* so a STOP may be that of a span that it never saw start */
    bool is_cut_off;              /* it is being finished, though the run goes on */
    const struct thread *speaker; /* of the latest message */
};

struct span_name {
    struct evl_bytes name;
    struct span_kind *kind;
};

struct thread_marks {
    struct thread_times counted;
    uint64_t left_ns; /* when it last moved to a cap that this model has no events of */
};

static bool is_late(const struct timeline *timeline)
{
    return timeline->only_cap != EVL_NO_CAP;
}

static struct thread_marks *marks_of(const struct timeline *timeline, struct thread *thread)
{
    return thread_slot(thread, timeline->slot);
}

static void on_cap_interval(void *state, const struct cap_interval *interval)
{
    struct activity *activity = ((struct timeline *)state)->activity;
    struct cap_ledger *lane = activity->ledger->lanes_by_number[interval->cap->number];
    if (UNLIKELY(!interval->cap->is_enabled) && interval->state == CAP_IDLE && lane)
        lane->disabled_ns += range_length(interval->range);
    if (interval->state != CAP_WAITING || !lane)
        return;
    struct range heard = {lane->rejoined_ns, activity->ledger->scene->cap_clock_ns[lane->number]};
    heard.to_ns = activity->is_ending ? UINT64_MAX : max_u64(heard.to_ns, heard.from_ns);
    uint64_t length_ns =
        range_clamp(heard, interval->range.to_ns) - range_clamp(heard, interval->range.from_ns);
    lane->gc_wait_ns += length_ns;
    activity->lacks_waits |= length_ns < range_length(interval->range);
}

static struct thread_group *group_of(struct activity *activity, const struct thread *thread)
{
    return roll_get(&activity->groups, group_name(thread, &activity->scratch));
}

/* The other model counts this thread's time too, as it last saw it, but not as running. */
static void count_late_thread(struct activity *activity, const struct thread *thread)
{
    const struct thread *known =
        activity->on_time ? model_thread(activity->on_time->model, thread->id) : nullptr;
    group_of(activity, known && !thread->label.data ? known : thread)->times.ns[THREAD_RUNNING] +=
        thread->times.ns[THREAD_RUNNING];
}

static void count_thread(void *state, struct thread *thread)
{
    struct timeline *timeline = state;
    struct activity *activity = timeline->activity;
    if (is_late(timeline)) {
        count_late_thread(activity, thread);
        return;
    }
    struct thread_marks *marks = marks_of(timeline, thread);
    struct thread_times more = marks->counted;
    model_count_thread_times(timeline->model, thread, &more);
    thread_times_add(&group_of(activity, thread)->times, &more);
    if (thread->state != THREAD_GONE)
        thread_times_add(&marks->counted, &more);

    uint64_t running_ns = more.ns[THREAD_RUNNING];
    if (running_ns > 0 && !timeline->is_cut_off && ranking_wants(&activity->busy, running_ns))
        ranking_add(&activity->busy,
                    &(struct busy_thread){{running_ns, thread->label}, thread->id, thread->state});
}

static void on_event(void *state, const struct evl_event *event)
{
    struct timeline *timeline = state;
    if (event->id != EVL_MIGRATE_THREAD) {
        timeline->speaker = model_running_thread(timeline->model, event);
        return;
    }
    const struct activity *activity = timeline->activity;
    struct evl_migrate_thread move = evl_decode_migrate_thread(event);
    struct thread *thread = model_thread(timeline->model, move.thread);
    bool is_seen = !is_late(timeline) && move.new_cap != EVL_NO_CAP &&
                   activity->ledger->scene->cap_clock_ns[move.new_cap] >= event->time_ns;
    if (thread && !is_seen)
        marks_of(timeline, thread)->left_ns = event->time_ns;
}

/* Its own STOP, and another START, may both have been in a gap. */
static bool may_be_mismatched(const struct timeline *timeline, const struct span *span)
{
    struct thread *thread = model_thread(timeline->model, span->thread);
    if (thread && marks_of(timeline, thread)->left_ns > span->start_ns)
        return true;
    return timeline->follows_gap && span->thread != (timeline->speaker ? timeline->speaker->id : 0);
}

static void on_span(void *state, const struct span *span)
{
    struct timeline *timeline = state;
    struct activity *activity = timeline->activity;
    if (!span->is_finished || may_be_mismatched(timeline, span)) {
        activity->unmeasured_spans += span->is_finished || timeline->is_cut_off;
        return;
    }
    struct span_name *name = span->name;
    if (UNLIKELY(!name->kind))
        name->kind = roll_get(&activity->spans, name->name);
    lengths_add(&name->kind->lengths, range_length(span->range));
}

static struct timeline *timeline_new(struct activity *activity, uint64_t from_ns, uint16_t only_cap)
{
    static const enum evl_id ids[] = {EVL_MIGRATE_THREAD, EVL_USER_MSG, EVL_USER_BINARY_MSG};
    static const struct observer of_threads = {
        .thread_gone = count_thread,
        .event = on_event,
        .event_ids = ids,
        .event_id_count = COUNT_OF(ids),
    };
    static const struct observer of_waits = {.cap_interval = on_cap_interval};

    struct timeline *timeline = g_new(struct timeline, 1);
    struct model *model =
        scene_new_model(activity->ledger->scene, (struct range){from_ns, from_ns});
    *timeline = (struct timeline){
        .activity = activity,
        .model = model,
        .slot = model_add_thread_slot(model, sizeof(struct thread_marks)),
        .names = named_table_new(sizeof(struct span_name), nullptr),
        .only_cap = only_cap,
        .follows_gap = only_cap != EVL_NO_CAP,
    };
    model_observe(model, &of_threads, timeline);
    if (!is_late(timeline))
        model_observe(model, &of_waits, timeline);
    /* The first message may be yet to come. */
    evl_id_set_add(&model->outline.ids, EVL_USER_MSG);
    timeline->spans = spans_new(model, activity->prefixes,
                                (struct span_observer){&timeline->names, on_span, timeline});
    return timeline;
}

static void timeline_end(struct timeline *timeline, bool is_cut_off)
{
    timeline->is_cut_off = is_cut_off;
    model_finish(timeline->model);
    spans_free(timeline->spans);
    named_table_free(&timeline->names);
    model_free(timeline->model);
    g_free(timeline);
}

static void clear_kind(void *kind)
{
    distribution_free(&((struct span_kind *)kind)->lengths.distribution);
}

void activity_init(struct activity *activity, struct ledger *ledger, struct span_prefixes prefixes,
                   size_t top, size_t most_names)
{
    *activity = (struct activity){
        .ledger = ledger,
        .prefixes = prefixes,
        .top = top,
        .groups = roll_new(sizeof(struct thread_group), nullptr, most_names),
        .spans = roll_new(sizeof(struct span_kind), clear_kind, most_names),
        .busy = ranking_new(sizeof(struct busy_thread), top),
        .recent_busy = ranking_new(sizeof(struct busy_thread), top),
        .scratch = output_to_memory(),
    };
}

void activity_free(struct activity *activity)
{
    roll_free(&activity->groups);
    roll_free(&activity->spans);
    ranking_free(&activity->busy);
    ranking_free(&activity->recent_busy);
    output_close(&activity->scratch);
}

/* The threads that are still on its cap go on in time order, with their labels. */
static void end_late_stretch(struct activity *activity)
{
    struct timeline *late = g_steal_pointer(&activity->late);
    if (!late)
        return;
    g_autoptr(GPtrArray) threads = thread_table_list(&late->model->threads);
    for (guint i = 0; i < threads->len && activity->on_time; i++) {
        struct thread *thread = threads->pdata[i];
        struct model *model = activity->on_time->model;
        if (marks_of(late, thread)->left_ns == 0 && !model_thread(model, thread->id))
            tell_of_stop(model, late->only_cap, thread->id, thread->stop_status);
        if (model_thread(model, thread->id))
            tell_of_label(model, thread);
    }
    timeline_end(late, true);
}

static void start_afresh(struct activity *activity)
{
    struct timeline *old = activity->on_time;
    activity->on_time = timeline_new(activity, old->model->now_ns, EVL_NO_CAP);
    activity->on_time->follows_gap = true;
    tell_of_labels(activity->on_time->model, old->model);
    timeline_end(old, true);
    activity->lacks_spans = false;
    activity->lacks_waits = true;
}

void activity_prepare(struct activity *activity, uint64_t from_ns)
{
    end_late_stretch(activity);
    if (!activity->on_time) {
        activity->on_time = timeline_new(activity, from_ns, EVL_NO_CAP);
        activity->sampled_ns = from_ns;
    }
    if (activity->lacks_spans || activity->on_time->names.items->len > MOST_SPAN_NAMES ||
        activity->on_time->model->open_spans > MOST_OPEN_SPANS)
        start_afresh(activity);
    scene_update_model(activity->ledger->scene, activity->on_time->model);
}

void activity_take(struct activity *activity, const struct evl_event *events, size_t count)
{
    model_feed(activity->on_time->model, events, count);
}

/* What stays true, however late it is told. */
static void pass_on(struct activity *activity, const struct evl_event *event)
{
    struct model *model = activity->on_time->model;
    if (event->id == EVL_STOP_THREAD) {
        struct evl_stop_thread stop = evl_decode_stop_thread(event);
        if (stop.status == EVL_STOP_FINISHED && model_thread(model, stop.thread))
            tell_now(model, *event);
    } else if (event->id == EVL_THREAD_LABEL) {
        if (model_thread(model, evl_decode_thread_label(event).thread))
            tell_now(model, *event);
    } else if (event->id == EVL_USER_MSG || event->id == EVL_USER_BINARY_MSG) {
        struct span_message message;
        read_span_message(event, &activity->prefixes, &message);
        activity->lacks_spans |= message.kind != SPAN_NONE;
    }
}

void activity_take_late(struct activity *activity, const struct evl_event *event)
{
    activity->lacks_waits = true;
    if (event->cap == EVL_NO_CAP) {
        activity->lacks_spans |= event->id == EVL_USER_MSG;
        return;
    }
    if (activity->late && activity->late->only_cap != event->cap)
        end_late_stretch(activity);
    if (!activity->late)
        activity->late = timeline_new(activity, event->time_ns, event->cap);

    struct model *model = activity->late->model;
    struct evl_event in_order = *event;
    in_order.time_ns = max_u64(event->time_ns, model->now_ns);
    model_feed(model, &in_order, 1);
    if (activity->on_time)
        pass_on(activity, event);
}

const struct model *activity_model(const struct activity *activity)
{
    return activity->on_time ? activity->on_time->model : nullptr;
}

static void end_sample(struct activity *activity, uint64_t now_ns)
{
    if (now_ns <= activity->sampled_ns)
        return;
    ranking_free(&activity->recent_busy);
    activity->recent_busy = activity->busy;
    activity->busy = ranking_new(sizeof(struct busy_thread), activity->top);
    ranking_sort(&activity->recent_busy);
    activity->recent = (struct range){activity->sampled_ns, now_ns};
    activity->sampled_ns = now_ns;
}

void activity_sample(struct activity *activity)
{
    end_late_stretch(activity);
    const struct model *model = activity_model(activity);
    if (!model || model->now_ns <= activity->sampled_ns)
        return;
    g_autoptr(GPtrArray) threads = thread_table_list(&model->threads);
    for (guint i = 0; i < threads->len; i++)
        count_thread(activity->on_time, threads->pdata[i]);
    end_sample(activity, model->now_ns);
}

void activity_finish(struct activity *activity)
{
    end_late_stretch(activity);
    if (!activity->on_time)
        return;
    uint64_t end_ns = activity->ledger->scene->outline.span.to_ns;
    activity->on_time->model->outline.span.to_ns = end_ns;
    timeline_end(g_steal_pointer(&activity->on_time), false);
    end_sample(activity, end_ns);
}
