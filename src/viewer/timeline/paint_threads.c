/* The states of one thread, and how many of a group's threads are in each. */
#include "analysis/thread_names.h"
#include "support/text.h"
#include "viewer/timeline/painter.h"

static void on_own_change(void *state, const struct thread_change *change)
{
    struct easel *easel = state;
    const struct thread *thread = change->thread;
    if (LIKELY(thread->id != easel->subject->thread))
        return;
    struct track *track = layer_track(easel->layer, (struct track_id){TRACK_THREAD});
    lane_cover(&track->lanes[thread->state], change->range);
    easel->is_done = change->next == THREAD_GONE;
    if (easel->is_done)
        track->label = bytes_in_chunk(easel->layer->texts, thread->label);
    if (range_length(change->range) == 0 || !layer_wants_bar(easel->layer, change->range))
        return;
    const struct thread *waker = change->waker;
    layer_add_bar(easel->layer, track,
                  (struct bar){
                      .range = change->range,
                      .text = waker ? waker->label : (struct evl_bytes){},
                      .thread = thread->id,
                      .waker = waker ? waker->id : 0,
                      .cap = (waker ? waker : thread)->cap->number,
                      .lane = thread->state,
                  });
}

static void *start_thread(struct easel *easel)
{
    static const struct observer observer = {.thread_change = on_own_change};
    model_observe(easel->model, &observer, easel);
    return nullptr;
}

const struct painter THREAD_PAINTER = {true, start_thread, g_free};

struct group_painter {
    const struct easel *easel;
    struct track *track;
    size_t slot; /* whether a thread is counted */
    struct output folded, valid;
};

static bool *is_counted(const struct group_painter *painter, struct thread *thread)
{
    return thread_slot(thread, painter->slot);
}

static bool belongs(struct group_painter *painter, const struct thread *thread)
{
    painter->valid.at = painter->valid.start;
    put_utf8(&painter->valid, group_name(thread, &painter->folded));
    return bytes_equal(output_bytes(&painter->valid), bytes_of(painter->easel->subject->group));
}

static void count(const struct group_painter *painter, enum thread_state state, float change)
{
    struct lane *lane = &painter->track->lanes[state];
    lane_hold(lane, painter->easel->model->now_ns, lane->value + change);
}

/* A thread is in a group for as long as it has such a label. */
static void reconsider(void *state, struct thread *thread)
{
    struct group_painter *painter = state;
    bool is_member = belongs(painter, thread);
    if (is_member != *is_counted(painter, thread))
        count(painter, thread->state, is_member ? 1 : -1);
    *is_counted(painter, thread) = is_member;
}

static void on_naming(void *state, const struct evl_event *event)
{
    const struct model *model = ((struct group_painter *)state)->easel->model;
    uint32_t id;
    struct thread *thread = model_subject(model, event, &id) ? model_thread(model, id) : nullptr;
    if (thread)
        reconsider(state, thread);
}

static void on_member_change(void *state, const struct thread_change *change)
{
    if (!*is_counted(state, change->thread))
        return;
    count(state, change->thread->state, -1);
    if (change->next != THREAD_GONE)
        count(state, change->next, 1);
}

/* The lanes have their counts already, from the index. */
static void on_resume(void *state, const struct checkpoint *)
{
    struct group_painter *painter = state;
    g_autoptr(GPtrArray) threads = thread_table_list(&painter->easel->model->threads);
    for (guint i = 0; i < threads->len; i++)
        *is_counted(painter, threads->pdata[i]) = belongs(painter, threads->pdata[i]);
}

static void *start_group(struct easel *easel)
{
    static const enum evl_id ids[] = {EVL_THREAD_LABEL, EVL_CREATE_SPARK_THREAD};
    static const struct observer observer = {
        .thread_new = reconsider,
        .thread_change = on_member_change,
        .event = on_naming,
        .event_ids = ids,
        .event_id_count = COUNT_OF(ids),
        .resume = on_resume,
    };
    struct group_painter *painter = g_new(struct group_painter, 1);
    *painter = (struct group_painter){
        .easel = easel,
        .track = layer_track(easel->layer, (struct track_id){TRACK_GROUP}),
        .slot = model_add_thread_slot(easel->model, sizeof(bool)),
        .folded = output_to_memory(),
        .valid = output_to_memory(),
    };
    model_observe(easel->model, &observer, painter);
    return painter;
}

static void free_group(void *state)
{
    struct group_painter *painter = state;
    output_close(&painter->folded);
    output_close(&painter->valid);
    g_free(painter);
}

const struct painter GROUP_PAINTER = {true, start_group, free_group};
