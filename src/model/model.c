/* The model's life, its observers, and which part handles which event. */
#include "model/internal.h"
#include "support/prefetch.h"

/* Collections end, and are told, a little after the range that they began in. */
static bool collection_is_pending(const struct model *model)
{
    for (guint i = 0; i < model->caps->len; i++) {
        const struct cap *cap = model->caps->pdata[i];
        if (cap->led_gc && cap->collection.request_ns < model->range.to_ns)
            return true;
    }
    return false;
}

struct model *model_new(const struct log_outline *outline, struct range range)
{
    struct model *model = g_new0(struct model, 1);
    model->outline = *outline;
    model->range = range;
    model->now_ns = outline->span.from_ns;
    model->processes = g_ptr_array_new_with_free_func(process_free);
    model->caps = g_ptr_array_new_with_free_func(cap_free);
    thread_table_init(&model->threads);
    model->first_created = UINT32_MAX;
    /* A killed program's start-up events are lost with its global buffer. */
    model->saw_start_up =
        has_start_up(&outline->ids) || (!outline->is_complete && outline->span.from_ns < NS_PER_S);
    model->next_loss_ns = outline->is_complete ? UINT64_MAX : 0;
    return model;
}

void model_free(struct model *model)
{
    thread_table_free(&model->threads);
    g_ptr_array_unref(model->caps);
    g_ptr_array_unref(model->processes);
    g_free((void *)model->caps_by_number);
    g_free(model);
}

static void add_listener(struct listeners *listeners, bool wanted, const struct observer *observer,
                         void *state)
{
    if (!wanted)
        return;
    g_assert(listeners->count < MODEL_MAX_OBSERVERS);
    listeners->items[listeners->count].observer = observer;
    listeners->items[listeners->count++].state = state;
}

void model_observe(struct model *model, const struct observer *observer, void *state)
{
    for (size_t i = 0; i < observer->event_id_count; i++)
        model->event_listeners[observer->event_ids[i]] |= (uint16_t)(1U << model->on.event.count);
    add_listener(&model->on.event, observer->event != nullptr, observer, state);
    add_listener(&model->on.cap_interval, observer->cap_interval != nullptr, observer, state);
    for (unsigned from = 0; from < THREAD_STATE_COUNT; from++) {
        bool is_wanted = observer->from_states == 0 || ((observer->from_states >> from) & 1);
        add_listener(&model->on.thread_change[from], observer->thread_change && is_wanted, observer,
                     state);
    }
    add_listener(&model->on.thread_new, observer->thread_new != nullptr, observer, state);
    add_listener(&model->on.thread_gone, observer->thread_gone != nullptr, observer, state);
    add_listener(&model->on.collection, observer->collection != nullptr, observer, state);
    add_listener(&model->on.sync_pause, observer->sync_pause != nullptr, observer, state);
    add_listener(&model->on.heap_sample, observer->heap_sample != nullptr, observer, state);
    add_listener(&model->on.spark_sample, observer->spark_sample != nullptr, observer, state);
    add_listener(&model->on.spark, observer->spark != nullptr, observer, state);
    add_listener(&model->on.save, observer->save != nullptr, observer, state);
    add_listener(&model->on.resume, observer->resume != nullptr, observer, state);
    add_listener(&model->on.finish, observer->finish != nullptr, observer, state);
}

size_t model_add_thread_slot(struct model *model, size_t size)
{
    constexpr size_t alignment = alignof(uint64_t);
    size_t slot = model->threads.thread_size - sizeof(struct thread);
    model->threads.thread_size += (size + alignment - 1) / alignment * alignment;
    return slot;
}

static void tell_heap_sample(struct model *model, struct heap_sample sample)
{
    if (model_in_range(model))
        TELL(model, heap_sample, &sample);
}

/* A cut opens with the totals as they stood, at its very first moment. */
static bool totals_start_at_zero(const struct model *model)
{
    return model->saw_start_up && model->now_ns > model->outline.span.from_ns;
}

/* In a log that begins in mid-run, a cap's first total covers time before the log. */
static void on_allocated(struct model *model, struct cap *cap, uint64_t total)
{
    if (cap->knows_totals || totals_start_at_zero(model)) {
        uint64_t bytes = sub_capped(total, cap->allocated_bytes);
        tell_heap_sample(model, (struct heap_sample){cap, HEAP_ALLOCATED, bytes});
    }
    cap->knows_totals = true;
    cap->allocated_bytes = total;
}

static void on_spark_counters(struct model *model, struct cap *cap, struct evl_spark_counters now)
{
    bool has_baseline = cap->knows_spark_totals || totals_start_at_zero(model);
    struct evl_spark_counters before = has_baseline ? cap->sparks : now;
    struct spark_sample sample = {
        .cap = cap,
        .change.created = sub_capped(now.created, before.created),
        .change.dud = sub_capped(now.dud, before.dud),
        .change.overflowed = sub_capped(now.overflowed, before.overflowed),
        .change.converted = sub_capped(now.converted, before.converted),
        .change.gcd = sub_capped(now.gcd, before.gcd),
        .change.fizzled = sub_capped(now.fizzled, before.fizzled),
        .change.remaining = now.remaining,
    };
    if (model_in_range(model))
        TELL(model, spark_sample, &sample);
    cap->knows_spark_totals = true;
    cap->sparks = now;
}

static void on_counter_event(struct model *model, struct cap *cap, const struct evl_event *event)
{
    struct heap_sample sample = {.cap = cap};
    switch (event->id) {
    case EVL_SPARK_COUNTERS:
        on_spark_counters(model, cap, evl_decode_spark_counters(event));
        return;
    case EVL_HEAP_ALLOCATED:
        on_allocated(model, cap, evl_decode_heap_allocated(event).bytes);
        return;
    case EVL_HEAP_LIVE:
        sample.kind = HEAP_LIVE;
        sample.bytes = evl_decode_heap_live(event).bytes;
        break;
    case EVL_BLOCKS_SIZE:
        sample.kind = HEAP_BLOCKS;
        sample.bytes = evl_decode_blocks_size(event).bytes;
        break;
    case EVL_HEAP_SIZE:
        sample.kind = HEAP_SIZE;
        sample.bytes = evl_decode_heap_size(event).bytes;
        break;
    default:
        on_process_event(model, event);
        return;
    }
    tell_heap_sample(model, sample);
}

static inline void on_cap_event(struct model *model, struct cap *cap, const struct evl_event *event)
{
    switch (event->id) {
    case EVL_CREATE_THREAD:
        on_create_thread(model, cap, evl_decode_create_thread(event).thread);
        break;
    case EVL_RUN_THREAD:
        on_run_thread(model, cap, evl_decode_run_thread(event).thread);
        break;
    case EVL_STOP_THREAD:
        on_stop_thread(model, cap, evl_decode_stop_thread(event));
        break;
    case EVL_THREAD_RUNNABLE:
        on_wakeup(model, cap, evl_decode_thread_runnable(event).thread);
        break;
    case EVL_THREAD_WAKEUP:
        on_wakeup(model, cap, evl_decode_thread_wakeup(event).thread);
        break;
    case EVL_MIGRATE_THREAD:
        on_migrate(model, evl_decode_migrate_thread(event));
        break;
    case EVL_THREAD_LABEL:
        on_thread_label(model, cap, evl_decode_thread_label(event));
        break;
    case EVL_CREATE_SPARK_THREAD:
        on_spark_thread(model, cap, evl_decode_create_spark_thread(event).thread);
        break;
    case EVL_RUN_SPARK:
    case EVL_STEAL_SPARK:
    case EVL_SPARK_RUN:
    case EVL_SPARK_STEAL:
        on_spark_taken(model, cap);
        break;
    case EVL_REQUEST_SEQ_GC:
    case EVL_REQUEST_PAR_GC:
        on_gc_request(model, cap, event->id == EVL_REQUEST_PAR_GC);
        break;
    case EVL_GC_START:
        on_gc_start(model, cap);
        break;
    case EVL_GC_WORK:
    case EVL_GC_IDLE:
    case EVL_GC_DONE:
        on_gc_work(model, cap, event->id);
        break;
    case EVL_GC_END:
        on_gc_end(model, cap);
        break;
    case EVL_GC_STATS_GHC:
        on_gc_stats(model, cap, evl_decode_gc_stats_ghc(event));
        break;
    case EVL_SPARK_CREATE:
    case EVL_SPARK_FIZZLE:
    case EVL_SPARK_GC:
    case EVL_USER_MSG:
        /* The commonest events that change nothing. */
        break;
    default:
        on_counter_event(model, cap, event);
    }
}

/*
 * A killed program loses each cap's last buffer, so some caps fall silent before the log ends.
 * What such a cap was doing must not seem to go on for the rest of it.
 */
static void drop_silent_caps(struct model *model, uint64_t until_ns)
{
    const struct log_outline *outline = &model->outline;
    while (model->next_loss_ns < until_ns) {
        uint64_t loss_ns = model->next_loss_ns;
        model->now_ns = max_u64(model->now_ns, loss_ns);
        model->next_loss_ns = UINT64_MAX;
        for (size_t number = 0; number < outline->cap_count; number++) {
            struct cap *cap = model_cap(model, (uint16_t)number);
            if (outline->cap_latest_ns[number] > loss_ns)
                model->next_loss_ns = min_u64(model->next_loss_ns, outline->cap_latest_ns[number]);
            if (!cap || outline->cap_latest_ns[number] != loss_ns)
                continue;
            if (cap->thread)
                thread_lose_track(model, cap->thread);
            collection_close(model, cap);
        }
    }
}

/* With the handlers inlined, each one's branches are predicted by the event that led to it. */
[[gnu::flatten]] bool model_feed(struct model *model, const struct evl_event *events, size_t count)
{
    for (const struct evl_event *event = events; event < events + count; event++) {
        prefetch_after(event, events + count);
        if (UNLIKELY(event->time_ns > model->next_loss_ns))
            drop_silent_caps(model, event->time_ns);
        model->now_ns = event->time_ns;

        struct cap *cap = cap_named(model, event->cap);
        if (LIKELY(cap))
            on_cap_event(model, cap, event);
        else
            on_process_event(model, event);

        for (unsigned bits = model->event_listeners[event->id]; bits != 0; bits &= bits - 1) {
            int i = __builtin_ctz(bits);
            model->on.event.items[i].observer->event(model->on.event.items[i].state, event);
        }
    }
    return model->reads_to_end || model->now_ns <= model->range.to_ns ||
           collection_is_pending(model);
}

void model_finish(struct model *model)
{
    /* A cap that is first used after the range was idle during it. */
    for (size_t number = 0; number < model->outline.cap_count; number++) {
        if (model->outline.cap_latest_ns[number] > 0)
            cap_named(model, (uint16_t)number);
    }
    model->now_ns = max_u64(model->now_ns, model->outline.span.to_ns);
    for (guint i = 0; i < model->caps->len; i++)
        collection_close(model, model->caps->pdata[i]);
    threads_finish(model);
    for (guint i = 0; i < model->caps->len; i++)
        cap_end_interval(model, model->caps->pdata[i]);
    TELL(model, finish);
    thread_table_shrink(&model->threads);
}

uint64_t model_all_recorded_until(const struct model *model)
{
    const struct log_outline *outline = &model->outline;
    uint64_t until_ns = outline->span.to_ns;
    for (guint i = 0; i < model->caps->len && !outline->is_complete; i++) {
        const struct cap *cap = model->caps->pdata[i];
        bool is_known = cap->number < outline->cap_count;
        until_ns = min_u64(until_ns, is_known ? outline->cap_latest_ns[cap->number] : 0);
    }
    return max_u64(until_ns, outline->span.from_ns);
}
