/* Pauses, the non-moving collector's phases, the heap's sizes, and allocation. */
#include "viewer/timeline/painter.h"

static void paint_pause(struct layer *layer, struct bar bar)
{
    struct track *track = layer_track(layer, (struct track_id){TRACK_GC});
    lane_cover(&track->lanes[LANE_PAUSED], bar.range);
    lane_paint(&track->lanes[LANE_LONGEST_PAUSE], bar.range, (float)range_length(bar.range));
    if (layer_wants_bar(layer, bar.range))
        layer_add_bar(layer, track, bar);
}

static void on_collection(void *state, const struct collection *collection)
{
    const struct easel *easel = state;
    unsigned generation = MIN(collection->stats.gen + 1U, UINT8_MAX);
    paint_pause(easel->layer, (struct bar){
                                  .range = {collection->request_ns, collection->end_ns},
                                  .note = collection->is_parallel ? "parallel" : "sequential",
                                  .copied_bytes = collection->stats.copied,
                                  .cap = collection->leader->number,
                                  .generation = collection->has_stats ? (uint8_t)generation : 0,
                              });
}

static void on_sync_pause(void *state, struct range pause)
{
    paint_pause(((struct easel *)state)->layer, (struct bar){pause, .note = "sync"});
}

static void on_heap_sample(void *state, const struct heap_sample *sample)
{
    static const size_t lanes[] = {[HEAP_SIZE] = LANE_HEAP_SIZE,
                                   [HEAP_BLOCKS] = LANE_HEAP_BLOCKS,
                                   [HEAP_LIVE] = LANE_HEAP_LIVE};
    const struct easel *easel = state;
    const struct cap *cap = sample->cap;
    if (sample->kind == HEAP_ALLOCATED) {
        struct track_id id = {TRACK_CAP_ALLOCATION, cap->number};
        lane_spread(layer_track(easel->layer, id)->lanes, easel->model->now_ns, sample->bytes);
    } else {
        struct track_id id = {TRACK_HEAP, (uint32_t)cap->process->index};
        lane_hold(&layer_track(easel->layer, id)->lanes[lanes[sample->kind]], easel->model->now_ns,
                  (float)sample->bytes);
    }
}

static void on_phase(void *state, const struct evl_event *event)
{
    struct layer *layer = ((struct easel *)state)->layer;
    bool is_marking = event->id == EVL_CONC_MARK_BEGIN || event->id == EVL_CONC_MARK_END;
    bool begins = event->id == EVL_CONC_MARK_BEGIN || event->id == EVL_CONC_SWEEP_BEGIN;
    struct track *track = layer_track(layer, (struct track_id){TRACK_NONMOVING});
    uint8_t index = is_marking ? LANE_MARKING : LANE_SWEEPING;
    struct lane *lane = &track->lanes[index];

    /* The index has the bar of a phase that began before a checkpoint. */
    struct bar bar = {{lane->sampled_ns, event->time_ns}, .lane = index};
    if (!begins && lane->value > 0 && !lane->is_resumed && layer_wants_bar(layer, bar.range))
        layer_add_bar(layer, track, bar);
    lane_hold(lane, event->time_ns, begins ? 1 : 0);
    lane->is_resumed = false;
}

static void *start(struct easel *easel)
{
    static const enum evl_id ids[] = {EVL_CONC_MARK_BEGIN, EVL_CONC_MARK_END, EVL_CONC_SWEEP_BEGIN,
                                      EVL_CONC_SWEEP_END};
    static const struct observer observer = {
        .collection = on_collection,
        .sync_pause = on_sync_pause,
        .heap_sample = on_heap_sample,
        .event = on_phase,
        .event_ids = ids,
        .event_id_count = COUNT_OF(ids),
    };
    model_observe(easel->model, &observer, easel);
    return nullptr;
}

const struct painter MEMORY_PAINTER = {false, start, g_free};
