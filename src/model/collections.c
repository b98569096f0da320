/*
 * Collections. One cap leads each: it makes the request, and its start and end bound the pause. In
 * a parallel collection the other caps log starts and ends of their own, which can overlap the next
 * collection, so each cap is followed by itself.
 */
#include "model/internal.h"

bool collection_is_major(const struct collection *collection)
{
    const struct process *process = collection->leader->process;
    unsigned generations = process->has_heap_info ? process->heap_info.gens : 2;
    return collection->has_stats && collection->stats.gen + 1U >= generations;
}

static void set_stop(struct model *model, struct process *process, struct cap *leader,
                     bool is_syncing)
{
    process->stopped_ns = model_stopped_ns(model, process);
    process->stopped_since_ns = model->now_ns;
    process->leader = leader;
    process->is_syncing = is_syncing;
    for (guint i = 0; i < process->caps->len; i++)
        cap_update_state(model, process->caps->pdata[i]);
}

static void set_leader(struct model *model, struct process *process, struct cap *leader)
{
    /*
     * A collection can win the race against a sync that was announced, which then starts after it.
     */
    process->sync_start_ns = model->now_ns;
    set_stop(model, process, leader, false);
}

/* The threaded runtime logs each beginning and each end twice. */
void on_sync(struct model *model, bool begins)
{
    /* These events name no process, so in a merged log it is not known whose caps stop. */
    struct process *process = process_of_capset(model, 0);
    if (begins == process->has_announced_sync || model->processes->len > 1)
        return;
    process->has_announced_sync = begins;
    if (begins)
        process->sync_start_ns = model->now_ns;
    else if (range_has(model->range, process->sync_start_ns))
        TELL(model, sync_pause, (struct range){process->sync_start_ns, model->now_ns});
    set_stop(model, process, process->leader, begins);
}

static void forget_collection(struct cap *cap)
{
    bytes_free(cap->collection.last_thread_label);
    cap->collection = (struct collection){};
    cap->gc_stage = GC_NONE;
    cap->led_gc = false;
}

static void tell_collection(struct model *model, struct cap *cap)
{
    struct collection *collection = &cap->collection;
    collection->leader = cap;
    if (range_has(model->range, collection->request_ns))
        TELL(model, collection, collection);
    forget_collection(cap);
}

static void leave_gc(struct model *model, struct cap *cap)
{
    cap->gc_part = GC_OUTSIDE;
    if (cap->process->leader == cap)
        set_leader(model, cap->process, nullptr);
    else
        cap_update_state(model, cap);
}

/* Nothing more will be heard of this cap's collection. */
void collection_close(struct model *model, struct cap *cap)
{
    if (cap->led_gc && cap->gc_stage == GC_ENDED)
        tell_collection(model, cap);
    forget_collection(cap);
    leave_gc(model, cap);
}

void on_gc_request(struct model *model, struct cap *cap, bool is_parallel)
{
    collection_close(model, cap);
    cap->collection.request_ns = model->now_ns;
    cap->collection.is_parallel = is_parallel;
    cap->gc_stage = GC_REQUESTED;
    cap->led_gc = true;
    set_leader(model, cap->process, cap);
}

void note_late_stop(struct model *model, const struct cap *cap, const struct thread *thread)
{
    struct cap *leader = cap->process->leader;
    if (leader->gc_stage != GC_REQUESTED)
        return;
    struct collection *collection = &leader->collection;
    bytes_free(collection->last_thread_label);
    collection->last_thread = thread->id;
    collection->last_thread_label = bytes_copy_unless_null(thread->label);
    collection->last_cap = cap;
    collection->last_stop_ns = model->now_ns;
}

void on_gc_start(struct model *model, struct cap *cap)
{
    struct process *process = cap->process;
    if (cap->gc_stage == GC_REQUESTED && process->leader != cap)
        cap->gc_stage = GC_NONE; /* Before GHC 7.2 a request could lose to another cap's. */
    if (cap->gc_stage != GC_REQUESTED) {
        if (cap->gc_stage != GC_ENDED)
            cap->led_gc = false;
        collection_close(model, cap);
        cap->collection.request_ns = model->now_ns;
        /* The non-threaded runtime makes no requests. */
        bool has_requests =
            model_has(model, EVL_REQUEST_SEQ_GC) || model_has(model, EVL_REQUEST_PAR_GC);
        cap->led_gc = !process->leader && (process->caps->len == 1 || !has_requests);
    }
    cap->collection.start_ns = model->now_ns;
    cap->gc_stage = GC_STARTED;

    /* GHC 6.12 does not log when a helper begins to work. */
    bool works_at_once = cap->led_gc || !model_has(model, EVL_GC_WORK);
    cap->gc_part = works_at_once ? GC_WORKING : GC_STANDING_BY;
    if (cap->led_gc && process->leader != cap)
        set_leader(model, process, cap);
    cap_update_state(model, cap);
}

void on_gc_work(struct model *model, struct cap *cap, enum evl_id id)
{
    if (cap->gc_part == GC_OUTSIDE)
        return;
    /* The leader also does the serial work around the copying, and alone it waits for nobody. */
    bool works =
        id == EVL_GC_WORK || (cap->led_gc && (id == EVL_GC_DONE || !cap->collection.is_parallel));
    cap->gc_part = works ? GC_WORKING : GC_STANDING_BY;
    cap_update_state(model, cap);
}

void on_gc_end(struct model *model, struct cap *cap)
{
    leave_gc(model, cap);
    if (cap->gc_stage != GC_STARTED)
        return;
    cap->collection.end_ns = model->now_ns;
    cap->gc_stage = GC_ENDED;
    if (cap->collection.has_stats || (cap->led_gc && !model_has(model, EVL_GC_STATS_GHC)))
        tell_collection(model, cap);
}

/* The statistics are the proof of who led. From GHC 8.2 they sort after the end, and before it. */
void on_gc_stats(struct model *model, struct cap *cap, struct evl_gc_stats_ghc stats)
{
    struct collection *collection = &cap->collection;
    if (cap->gc_stage < GC_STARTED) {
        /* The log begins in the middle of this collection. */
        collection_close(model, cap);
        collection->request_ns = collection->start_ns = collection->end_ns = model->now_ns;
        cap->gc_stage = GC_ENDED;
    }
    collection->stats = stats;
    collection->has_stats = true;
    collection->is_parallel = stats.par_threads > 1;
    cap->led_gc = true;
    if (cap->gc_stage == GC_ENDED)
        tell_collection(model, cap);
}
