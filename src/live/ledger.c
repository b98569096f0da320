#include "live/ledger.h"

#include "support/limits.h"

enum { BATCH_SIZE = 256 };

static void update(struct gauge *reading, uint64_t time_ns, uint64_t value)
{
    if (time_ns >= reading->time_ns)
        *reading = (struct gauge){true, time_ns, value};
}

static void add_pause(struct ledger *ledger, size_t kind, struct range pause)
{
    lengths_add(&ledger->pauses[kind], range_length(pause));
    distribution_add(&ledger->new_pauses, range_length(pause));
}

static void on_cap_interval(void *state, const struct cap_interval *interval)
{
    struct cap_ledger *lane = state;
    if (interval->cap->number != lane->number)
        return;
    lane->told.ns[interval->state] += range_length(interval->range);
    if (UNLIKELY(interval->range.from_ns < lane->rejoined_ns) && interval->state == CAP_WAITING)
        lane->gc_wait_ns +=
            min_u64(interval->range.to_ns, lane->rejoined_ns) - interval->range.from_ns;
}

static void on_collection(void *state, const struct collection *collection)
{
    struct ledger *ledger = ((struct cap_ledger *)state)->ledger;
    TOTALS_OBSERVER.collection(&ledger->totals, collection);
    add_pause(ledger, min_u64(collection->stats.gen, MAX_GENERATIONS - 1),
              (struct range){collection->request_ns, collection->end_ns});
}

static void on_heap_sample(void *state, const struct heap_sample *sample)
{
    struct cap_ledger *lane = state;
    uint64_t now_ns = lane->model->now_ns;
    if (sample->kind == HEAP_ALLOCATED && !lane->first_allocation.is_known) {
        lane->first_allocation = (struct opening){true, now_ns, .heap = *sample};
        return;
    }
    TOTALS_OBSERVER.heap_sample(&lane->ledger->totals, sample);
    if (sample->kind == HEAP_ALLOCATED)
        lane->told.allocated_bytes = add_capped(lane->told.allocated_bytes, sample->bytes);
    else
        update(&lane->ledger->sizes[size_kind_of(sample)], now_ns, sample->bytes);
}

static void on_spark_sample(void *state, const struct spark_sample *sample)
{
    struct cap_ledger *lane = state;
    if (lane->first_sparks.is_known)
        TOTALS_OBSERVER.spark_sample(&lane->ledger->totals, sample);
    else
        lane->first_sparks = (struct opening){true, lane->model->now_ns, .sparks = *sample};
}

static void on_sync_pause(void *ledger, struct range pause)
{
    add_pause(ledger, SYNC_PAUSES, pause);
}

static void lane_free(void *lane)
{
    model_free(((struct cap_ledger *)lane)->model);
    g_free(lane);
}

void ledger_init(struct ledger *ledger, struct scene *scene)
{
    static const struct observer observer = {.sync_pause = on_sync_pause};
    *ledger = (struct ledger){
        .scene = scene,
        .lanes = g_ptr_array_new_with_free_func(lane_free),
        .lanes_by_number = g_new0(struct cap_ledger *, EVL_NO_CAP + 1),
        .syncs = scene_new_model(scene, (struct range){}),
    };
    model_observe(ledger->syncs, &observer, ledger);
}

void ledger_free(struct ledger *ledger)
{
    g_ptr_array_unref(ledger->lanes);
    g_free((void *)ledger->lanes_by_number);
    model_free(ledger->syncs);
    for (size_t kind = 0; kind < PAUSE_KIND_COUNT; kind++)
        distribution_free(&ledger->pauses[kind].distribution);
    distribution_free(&ledger->new_pauses);
    distribution_free(&ledger->recent_pauses);
}

static int by_number(const void *a, const void *b)
{
    return compare_u64((*(struct cap_ledger *const *)a)->number,
                       (*(struct cap_ledger *const *)b)->number);
}

struct cap_ledger *ledger_lane(struct ledger *ledger, uint16_t cap)
{
    static const struct observer observer = {
        .cap_interval = on_cap_interval,
        .collection = on_collection,
        .heap_sample = on_heap_sample,
        .spark_sample = on_spark_sample,
    };
    if (ledger->lanes_by_number[cap] || cap == EVL_NO_CAP)
        return ledger->lanes_by_number[cap];
    check_limit(LIMIT_CAPS, ledger->lanes->len + 1);
    struct cap_ledger *lane = g_new(struct cap_ledger, 1);
    *lane = (struct cap_ledger){ledger, cap, scene_new_model(ledger->scene, (struct range){})};
    lane->model->saw_start_up = true;
    model_observe(lane->model, &observer, lane);
    tell_of_cap(lane->model, cap);
    /* A cap that seemed to be alone would be taken to lead every collection that it helps in. */
    tell_of_cap(lane->model, cap == 0);

    scene_add_cap(ledger->scene, cap);
    ledger->lanes_by_number[cap] = lane;
    g_ptr_array_add(ledger->lanes, lane);
    g_ptr_array_sort(ledger->lanes, by_number);
    return lane;
}

/* The model asks which events its log has. It must not be misled by those that are yet to come. */
static void expect_ids(struct cap_ledger *lane, const struct evl_id_set *declared)
{
    const struct log_outline *outline = &lane->ledger->scene->outline;
    struct evl_id_set *ids = &lane->model->outline.ids;
    *ids = outline->ids;
    if (evl_id_set_has(declared, EVL_GC_STATS_GHC)) {
        evl_id_set_add(ids, EVL_GC_STATS_GHC);
        evl_id_set_add(ids, EVL_GC_WORK);
    }
    bool is_threaded = outline->cap_count > 1 || evl_id_set_has(ids, EVL_SPARK_COUNTERS);
    if (is_threaded)
        evl_id_set_add(ids, EVL_REQUEST_PAR_GC);
}

/* Threads come and go between caps, so a lane would never see some end. To it, all are thread 0. */
static void make_anonymous(struct evl_event *event)
{
    static const uint8_t yielding[] = {0, 0, 0, 0, 0, EVL_STOP_YIELDING};
    event->type = &PLAIN_TYPE;
    event->payload = yielding;
    event->size = sizeof yielding;
}

enum role : uint8_t { ROLE_NONE, ROLE_COUNTER, ROLE_GC_STEP, ROLE_THREAD_STEP };

static const enum role ROLES[EVL_ID_COUNT] = {
    [EVL_RUN_THREAD] = ROLE_THREAD_STEP, [EVL_STOP_THREAD] = ROLE_THREAD_STEP,
    [EVL_REQUEST_SEQ_GC] = ROLE_GC_STEP, [EVL_REQUEST_PAR_GC] = ROLE_GC_STEP,
    [EVL_GC_START] = ROLE_GC_STEP,       [EVL_GC_WORK] = ROLE_GC_STEP,
    [EVL_GC_IDLE] = ROLE_GC_STEP,        [EVL_GC_DONE] = ROLE_GC_STEP,
    [EVL_GC_END] = ROLE_GC_STEP,         [EVL_GC_STATS_GHC] = ROLE_COUNTER,
    [EVL_HEAP_ALLOCATED] = ROLE_COUNTER, [EVL_HEAP_LIVE] = ROLE_COUNTER,
    [EVL_HEAP_SIZE] = ROLE_COUNTER,      [EVL_BLOCKS_SIZE] = ROLE_COUNTER,
    [EVL_SPARK_COUNTERS] = ROLE_COUNTER,
};

/* A cap's steps are in time order as they come: GC_END is back-dated only past counters. */
void lane_take(struct cap_ledger *lane, const struct evl_event *events, size_t count,
               const struct evl_id_set *declared)
{
    lane->is_named = true;
    expect_ids(lane, declared);
    const struct evl_event *end = events + count;
    while (events < end) {
        struct evl_event batch[BATCH_SIZE];
        size_t taken = 0;
        for (; events < end && taken < BATCH_SIZE; events++) {
            lane->latest_ns = max_u64(lane->latest_ns, events->time_ns);
            enum role role = ROLES[events->id];
            if (role == ROLE_NONE)
                continue;
            struct evl_event *event = &batch[taken++];
            *event = *events;
            event->time_ns = max_u64(event->time_ns, lane->floor_ns);
            if (role != ROLE_COUNTER)
                lane->floor_ns = event->time_ns;
            if (role == ROLE_THREAD_STEP)
                make_anonymous(event);
        }
        model_feed(lane->model, batch, taken);
    }
    lane_hear(lane, lane->latest_ns);
}

static uint64_t clock_of(const struct cap_ledger *lane)
{
    return lane->ledger->scene->cap_clock_ns[lane->number];
}

void lane_hear(struct cap_ledger *lane, uint64_t time_ns)
{
    lane->ledger->scene->cap_clock_ns[lane->number] = max_u64(clock_of(lane), time_ns);
}

uint64_t lane_settled_ns(const struct cap_ledger *lane)
{
    bool may_go_back = model_cap(lane->model, lane->number)->gc_part != GC_OUTSIDE;
    return may_go_back ? lane->floor_ns : clock_of(lane);
}

struct lane_work lane_work(const struct cap_ledger *lane)
{
    const struct cap *cap = model_cap(lane->model, lane->number);
    struct lane_work work = lane->told;
    work.range.from_ns = lane->ledger->scene->outline.span.from_ns;
    work.range.to_ns = max_u64(lane_settled_ns(lane), work.range.from_ns);
    work.ns[cap->state] += sub_capped(work.range.to_ns, cap->since_ns);
    return work;
}

static void name_cap(struct ledger *ledger, uint16_t cap)
{
    struct cap_ledger *lane = ledger_lane(ledger, cap);
    if (lane)
        lane->is_named = true;
}

void ledger_take_shared(struct ledger *ledger, const struct evl_event *event)
{
    if (event->id == EVL_MIGRATE_THREAD) {
        name_cap(ledger, evl_decode_migrate_thread(event).new_cap);
    } else if (event->id == EVL_CONC_SYNC_BEGIN || event->id == EVL_CONC_SYNC_END) {
        struct evl_event sync = *event;
        sync.time_ns = max_u64(sync.time_ns, ledger->syncs->now_ns);
        model_feed(ledger->syncs, &sync, 1);
    } else if (event->id == EVL_MEM_RETURN) {
        struct evl_mem_return counts = evl_decode_mem_return(event);
        update(&ledger->megablocks[MEGABLOCKS_CURRENT], event->time_ns, counts.current);
        update(&ledger->megablocks[MEGABLOCKS_NEEDED], event->time_ns, counts.needed);
        update(&ledger->megablocks[MEGABLOCKS_RETURNED], event->time_ns, counts.returned);
    } else if (event->id == EVL_CAP_CREATE) {
        name_cap(ledger, evl_decode_cap_create(event).cap);
    } else if (scene_keep_identity(ledger->scene, event)) {
        for (guint i = 0; i < ledger->lanes->len; i++)
            tell_now(((struct cap_ledger *)ledger->lanes->pdata[i])->model, *event);
    }
}

static bool sample_lane(struct cap_ledger *lane)
{
    struct lane_work work = lane_work(lane);
    struct range range = {max_u64(lane->marked.range.to_ns, work.range.from_ns), work.range.to_ns};
    if (range_length(range) == 0)
        return false;
    lane->recent.range = range;
    for (size_t state = 0; state < CAP_STATE_COUNT; state++)
        lane->recent.ns[state] = sub_capped(work.ns[state], lane->marked.ns[state]);
    lane->recent.allocated_bytes = work.allocated_bytes - lane->marked.allocated_bytes;
    lane->marked = work;
    return true;
}

void ledger_sample(struct ledger *ledger)
{
    bool has_news = false;
    for (guint i = 0; i < ledger->lanes->len; i++)
        has_news |= sample_lane(ledger->lanes->pdata[i]);
    if (!has_news)
        return;
    distribution_free(&ledger->recent_pauses);
    ledger->recent_pauses = ledger->new_pauses;
    ledger->new_pauses = (struct distribution){};
}

/* In a log that is cut short, a cap does nothing after its last event. */
void ledger_finish(struct ledger *ledger)
{
    const struct log_outline *outline = &ledger->scene->outline;
    for (guint i = 0; i < ledger->lanes->len; i++) {
        struct cap_ledger *lane = ledger->lanes->pdata[i];
        uint64_t end_ns = outline->is_complete ? outline->span.to_ns : lane->latest_ns;
        ledger->scene->cap_clock_ns[lane->number] = lane->model->outline.span.to_ns = end_ns;
        model_finish(lane->model);
    }
}

static bool counts(const struct opening *opening, const struct model *model)
{
    return opening->is_known && model->saw_start_up &&
           opening->time_ns > model->outline.span.from_ns;
}

void ledger_totals(const struct ledger *ledger, const struct model *model, struct totals *totals)
{
    *totals = ledger->totals;
    totals->model = model;
    for (guint i = 0; i < ledger->lanes->len; i++) {
        const struct cap_ledger *lane = ledger->lanes->pdata[i];
        if (counts(&lane->first_allocation, model))
            TOTALS_OBSERVER.heap_sample(totals, &lane->first_allocation.heap);
        if (counts(&lane->first_sparks, model))
            TOTALS_OBSERVER.spark_sample(totals, &lane->first_sparks.sparks);
    }
}

uint64_t lane_allocated_bytes(const struct cap_ledger *lane, const struct model *model)
{
    const struct opening *first = &lane->first_allocation;
    return add_capped(lane->told.allocated_bytes, counts(first, model) ? first->heap.bytes : 0);
}
