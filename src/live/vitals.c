#include "live/vitals.h"

#include "analysis/thread_names.h"

struct vitals *vitals_new(struct evl_scanner *scanner, const struct vitals_options *options)
{
    struct vitals *vitals = g_new0(struct vitals, 1);
    vitals->options = options;
    vitals->last_news_us = g_get_monotonic_time();
    for (size_t i = 0; i < scanner->type_count; i++)
        evl_id_set_add(&vitals->declared, scanner->types[i]->id);
    scene_init(&vitals->scene);
    vitals->order = order_new(scanner);
    ledger_init(&vitals->ledger, &vitals->scene);
    activity_init(&vitals->activity, &vitals->ledger, options->prefixes, options->top,
                  options->most_names);
    profiles_init(&vitals->profiles, &vitals->declared, &scanner->health, options->most_names);
    vitals->checkup =
        checkup_new(&vitals->scene, &scanner->health, vitals->profiles.censuses->sites);
    vitals->markers = roll_new(sizeof(struct named_count), nullptr, options->most_names);
    return vitals;
}

void vitals_free(struct vitals *vitals)
{
    roll_free(&vitals->markers);
    profiles_free(&vitals->profiles);
    checkup_free(&vitals->checkup);
    activity_free(&vitals->activity);
    ledger_free(&vitals->ledger);
    order_free(&vitals->order);
    scene_free(&vitals->scene);
    g_free(vitals);
}

/* The least and the greatest of their times. */
static struct range count_events(struct vitals *vitals, const struct evl_event *events,
                                 size_t count)
{
    struct range times = {UINT64_MAX, 0};
    for (const struct evl_event *event = events; event < events + count; event++) {
        times = (struct range){min_u64(times.from_ns, event->time_ns),
                               max_u64(times.to_ns, event->time_ns)};
        if (UNLIKELY(vitals->counts[event->id]++ == 0))
            evl_id_set_add(&vitals->scene.outline.ids, event->id);
        if (UNLIKELY(event->id == EVL_USER_MARKER)) {
            struct evl_bytes text =
                fold_numbers(evl_decode_user_marker(event).text, &vitals->activity.scratch);
            ((struct named_count *)roll_get(&vitals->markers, text))->count++;
        } else if (event->id == EVL_MIGRATE_THREAD) {
            ledger_take_shared(&vitals->ledger, event);
        } else if (UNLIKELY(event->cap == EVL_NO_CAP || event->id >= EVL_MEM_RETURN)) {
            ledger_take_shared(&vitals->ledger, event);
            profiles_take(&vitals->profiles, event);
        }
    }
    vitals->events += count;
    return times;
}

/* Before GHC 9.2 the global buffer comes last of all, and for most of it that is no loss. */
static bool needs_order(const struct evl_event *event)
{
    return event->cap != EVL_NO_CAP || event->id == EVL_CAP_DISABLE ||
           event->id == EVL_CAP_ENABLE || event->id == EVL_CONC_SYNC_BEGIN ||
           event->id == EVL_USER_MSG;
}

static void take_late(struct vitals *vitals, const struct evl_event *events, size_t count)
{
    for (const struct evl_event *event = events; event < events + count; event++) {
        if (event->time_ns >= vitals->order.frontier_ns)
            continue;
        if (event->id == EVL_CAP_CREATE) {
            struct cap_ledger *lane =
                ledger_lane(&vitals->ledger, evl_decode_cap_create(event).cap);
            if (lane)
                lane->disabled_ns += event->time_ns - vitals->scene.outline.span.from_ns;
        } else if (needs_order(event)) {
            vitals->late_events++;
            vitals->checkup.lacks_caps = true;
            activity_take_late(&vitals->activity, event);
        }
    }
}

void vitals_take(struct vitals *vitals, const struct evl_event *events, size_t count,
                 int64_t now_us)
{
    struct range times = count_events(vitals, events, count);
    struct range *span = &vitals->scene.outline.span;
    vitals->last_news_us = now_us;
    if (!vitals->scene.has_events) {
        vitals->scene.has_events = true;
        vitals->first_event_us = now_us;
        *span = times;
    }
    *span =
        (struct range){min_u64(span->from_ns, times.from_ns), max_u64(span->to_ns, times.to_ns)};

    uint64_t frontier_ns = vitals->order.frontier_ns;
    struct cap_ledger *lane = ledger_lane(&vitals->ledger, events->cap);
    if (lane && times.from_ns < frontier_ns)
        lane->rejoined_ns = frontier_ns;
    if (lane)
        lane_take(lane, events, count, &vitals->declared);
    if (times.from_ns < frontier_ns)
        take_late(vitals, events, count);
    if (times.to_ns >= frontier_ns)
        order_hold(&vitals->order, events, count, times.from_ns, times.to_ns, now_us);
}

void vitals_take_empty_block(struct vitals *vitals, uint16_t cap, uint64_t end_ns)
{
    struct cap_ledger *lane = ledger_lane(&vitals->ledger, cap);
    if (lane)
        lane_hear(lane, end_ns);
    vitals->last_news_us = g_get_monotonic_time();
}

/* Until when every cap that is known has been heard from. */
static uint64_t settled_ns(const struct vitals *vitals)
{
    const GPtrArray *lanes = vitals->ledger.lanes;
    uint64_t until_ns = vitals->scene.outline.span.to_ns;
    for (guint i = 0; i < lanes->len; i++)
        until_ns = min_u64(until_ns, lane_settled_ns(lanes->pdata[i]));
    return until_ns;
}

static void take_in_order(void *state, const struct evl_event *events, size_t count)
{
    struct vitals *vitals = state;
    checkup_take(&vitals->checkup, events, count, vitals->order.frontier_ns,
                 activity_model(&vitals->activity));
    vitals->checkup.lacks_caps |=
        !vitals->is_finished && events[count - 1].time_ns > settled_ns(vitals);
    activity_take(&vitals->activity, events, count);
}

static void release(struct vitals *vitals, uint64_t frontier_ns)
{
    const struct range *span = &vitals->scene.outline.span;
    if (!vitals->scene.has_events || frontier_ns <= span->from_ns ||
        (frontier_ns <= vitals->order.frontier_ns && frontier_ns < UINT64_MAX))
        return;
    vitals->was_hurried |= !vitals->is_finished;
    activity_prepare(&vitals->activity, max_u64(span->from_ns, vitals->order.frontier_ns));
    order_release(&vitals->order, frontier_ns, take_in_order, vitals);
    checkup_reach(&vitals->checkup, min_u64(frontier_ns - 1, span->to_ns));
}

static uint64_t due_ns(const struct vitals *vitals, int64_t now_us)
{
    int64_t overdue_us = now_us - vitals->options->wait_us;
    /* If the caps were not announced, one that is still to flush is given time to show itself. */
    bool knows_caps = vitals->counts[EVL_CAP_CREATE] > 0 || vitals->first_event_us <= overdue_us;
    return max_u64(knows_caps ? settled_ns(vitals) : 0,
                   order_frontier_after(&vitals->order, overdue_us));
}

void vitals_make_room(struct vitals *vitals, size_t size)
{
    for (uint64_t needed_ns; (needed_ns = order_frontier_for_room(&vitals->order, size)) > 0;)
        release(vitals, needed_ns);
}

void vitals_sample(struct vitals *vitals, int64_t now_us)
{
    release(vitals, due_ns(vitals, now_us));
    ledger_sample(&vitals->ledger);
    activity_sample(&vitals->activity);
}

void vitals_finish(struct vitals *vitals, bool is_complete)
{
    vitals->scene.outline.is_complete = is_complete;
    vitals->is_finished = vitals->activity.is_ending = true;
    ledger_finish(&vitals->ledger);
    release(vitals, UINT64_MAX);
    activity_finish(&vitals->activity);
    ledger_sample(&vitals->ledger);
}

struct model *vitals_new_model(const struct vitals *vitals)
{
    struct model *model = scene_new_model(&vitals->scene, vitals->scene.outline.span);
    const GPtrArray *lanes = vitals->ledger.lanes;
    for (guint i = 0; i < lanes->len; i++) {
        const struct cap_ledger *lane = lanes->pdata[i];
        if (lane->is_named)
            tell_of_cap(model, lane->number);
    }
    return model;
}

struct cap_times vitals_cap_times(const struct vitals *vitals, const struct cap_ledger *lane)
{
    struct lane_work work = lane_work(lane);
    uint64_t left_ns = range_length(vitals->is_finished ? vitals->scene.outline.span : work.range);
    work.ns[CAP_WAITING] = lane->gc_wait_ns;
    work.ns[CAP_IDLE] = UINT64_MAX;
    struct cap_times times = {};
    for (size_t state = 0; state < CAP_STATE_COUNT; state++) {
        times.ns[state] = min_u64(work.ns[state], left_ns);
        left_ns -= times.ns[state];
    }
    times.disabled_ns = min_u64(lane->disabled_ns, times.ns[CAP_IDLE]);
    return times;
}
