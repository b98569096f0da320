/* Threads and their states, and the sparks that they run. */
#include "model/internal.h"

static uint64_t stopped_mark(const struct model *model, const struct thread *thread)
{
    return model_stopped_ns(model, thread->cap->process);
}

/* How much of a thread's current interval, of this length, the world was stopped for. */
static uint64_t gc_part_of(const struct model *model, const struct thread *thread, uint64_t length)
{
    if (thread->state != THREAD_RUNNABLE)
        return 0;
    return min_u64(length, sub_capped(stopped_mark(model, thread), thread->stopped_mark_ns));
}

void model_count_thread_times(const struct model *model, const struct thread *thread,
                              struct thread_times *times)
{
    for (size_t state = 0; state < THREAD_STATE_COUNT; state++)
        times->ns[state] = thread->times.ns[state] - times->ns[state];
    if (thread->state == THREAD_GONE)
        return;
    uint64_t length = range_length(range_since(model, thread->since_ns));
    uint64_t gc_ns = gc_part_of(model, thread, length);
    times->ns[thread->state] += length - gc_ns;
    times->ns[THREAD_IN_GC] += gc_ns;
}

static void change_state(struct model *model, struct thread *thread, enum thread_state next,
                         struct thread *waker)
{
    struct thread_change change = {
        .thread = thread,
        .next = next,
        .range = range_since(model, thread->since_ns),
        .waker = waker,
    };
    uint64_t length = range_length(change.range);
    change.gc_ns = gc_part_of(model, thread, length);
    thread->times.ns[thread->state] += length - change.gc_ns;
    thread->times.ns[THREAD_IN_GC] += change.gc_ns;
    if (thread->in_spark && thread->state == THREAD_RUNNING)
        thread->spark_ran_ns += model->now_ns - max_u64(thread->since_ns, thread->spark_start_ns);
    TELL_THESE(model->on.thread_change[thread->state], thread_change, &change);

    model->threads_in[thread->state]--;
    model->threads_in[next]++;
    thread->state = next;
    thread->since_ns = model->now_ns;
    if (next == THREAD_RUNNABLE)
        thread->stopped_mark_ns = stopped_mark(model, thread);
}

static struct thread *add_thread(struct model *model, struct cap *cap, uint32_t id,
                                 enum thread_state state)
{
    struct thread *thread = thread_table_add(&model->threads, id);
    thread->state = state;
    thread->first_ns = thread->since_ns = model->now_ns;
    thread->cap = cap;
    thread->stopped_mark_ns = stopped_mark(model, thread);
    model->threads_in[state]++;
    TELL(model, thread_new, thread);
    return thread;
}

static void leave_cap(struct model *model, struct thread *thread)
{
    if (thread->cap->thread == thread) {
        thread->cap->thread = nullptr;
        thread->cap->last_ran_ns = model->now_ns;
        cap_update_state(model, thread->cap);
    }
}

/* The log does not show how this thread stopped running. */
void thread_lose_track(struct model *model, struct thread *thread)
{
    change_state(model, thread, THREAD_ON_OTHER, nullptr);
    leave_cap(model, thread);
}

static void end_spark(struct model *model, struct thread *thread)
{
    if (!thread->in_spark)
        return;
    struct spark spark = {thread->spark_start_ns, model->now_ns, thread->spark_ran_ns};
    if (thread->state == THREAD_RUNNING)
        spark.running_ns += model->now_ns - max_u64(thread->since_ns, thread->spark_start_ns);
    if (range_has(model->range, spark.start_ns))
        TELL(model, spark, &spark);
    thread->in_spark = false;
}

void on_spark_taken(struct model *model, struct cap *cap)
{
    struct thread *thread = cap->thread;
    if (!thread || !thread->is_spark_thread)
        return;
    end_spark(model, thread);
    thread->in_spark = true;
    thread->spark_start_ns = model->now_ns;
    thread->spark_ran_ns = 0;
}

void on_spark_thread(struct model *model, struct cap *cap, uint32_t id)
{
    struct thread *thread = model_thread(model, id);
    if (!thread && model_has(model, EVL_RUN_THREAD))
        thread = add_thread(model, cap, id, THREAD_RUNNABLE);
    if (thread)
        thread->is_spark_thread = true;
}

static void remove_thread(struct model *model, struct thread *thread)
{
    change_state(model, thread, THREAD_GONE, nullptr);
    TELL(model, thread_gone, thread);
    leave_cap(model, thread);
    thread_table_remove(&model->threads, thread);
}

void on_create_thread(struct model *model, struct cap *cap, uint32_t id)
{
    /* Mercury reuses its contexts, and another cap may log a new thread's first run earlier. */
    struct thread *thread = model_thread(model, id);
    if (!thread)
        thread = add_thread(model, cap, id, THREAD_RUNNABLE);
    thread->was_created = true;
    thread->parent = cap->thread ? cap->thread->id : 0;
    if (model->first_created == UINT32_MAX)
        model->first_created = id;
}

void on_run_thread(struct model *model, struct cap *cap, uint32_t id)
{
    struct thread *thread = model_thread(model, id);
    if (UNLIKELY(!thread))
        thread = add_thread(model, cap, id, THREAD_RUNNABLE);
    if (UNLIKELY(cap->thread))
        thread_lose_track(model, cap->thread);
    if (UNLIKELY(thread->state == THREAD_RUNNING))
        thread_lose_track(model, thread);
    if (UNLIKELY(cap->gc_part != GC_OUTSIDE || cap->process->leader == cap))
        collection_close(model, cap);

    thread->cap = cap;
    change_state(model, thread, THREAD_RUNNING, nullptr);
    thread->early_waker = 0;
    cap->thread = thread;
    cap_update_state(model, cap);
}

static enum thread_state state_after_stop(uint16_t status)
{
    switch (status) {
    case EVL_STOP_HEAP_OVERFLOW:
    case EVL_STOP_STACK_OVERFLOW:
    case EVL_STOP_YIELDING:
    case EVL_STOP_MIGRATING:
        return THREAD_RUNNABLE;
    case EVL_STOP_FINISHED:
        return THREAD_GONE;
    case EVL_STOP_FOREIGN_CALL:
    case EVL_STOP_C_CALL:
    case EVL_STOP_C_CALL_INTERRUPTIBLE:
        return THREAD_FOREIGN;
    case EVL_STOP_MVAR:
    case EVL_STOP_MVAR_READ:
        return THREAD_ON_MVAR;
    case EVL_STOP_STM:
        return THREAD_ON_STM;
    case EVL_STOP_BLACK_HOLE:
        return THREAD_ON_BLACK_HOLE;
    case EVL_STOP_DELAY:
        return THREAD_ON_DELAY;
    case EVL_STOP_READ:
    case EVL_STOP_WRITE:
    case EVL_STOP_DO_PROC:
    case EVL_STOP_IO_COMPLETION:
        return THREAD_ON_IO;
    case EVL_STOP_THROW_TO:
        return THREAD_ON_THROW_TO;
    default:
        return THREAD_ON_OTHER;
    }
}

void on_stop_thread(struct model *model, struct cap *cap, struct evl_stop_thread stop)
{
    struct thread *thread = cap->thread;
    if (UNLIKELY(!thread || thread->id != stop.thread))
        thread = model_thread(model, stop.thread);
    if (UNLIKELY(!thread))
        thread = add_thread(model, cap, stop.thread, THREAD_RUNNING);
    if (UNLIKELY(cap->process->leader))
        note_late_stop(model, cap, thread);

    enum thread_state next = state_after_stop(stop.status);
    thread->stop_status = stop.status;
    thread->owner = next == THREAD_ON_BLACK_HOLE ? stop.info : 0;
    if (next == THREAD_GONE) {
        end_spark(model, thread);
        thread->has_finished = true;
        remove_thread(model, thread);
        return;
    }
    change_state(model, thread, next, nullptr);
    leave_cap(model, thread);
}

/*
 * A wake-up across caps is logged by the sender and then by the owner. It is only an attempt: the
 * thread may be runnable or finished already, or its stop may not be logged yet.
 */
void on_wakeup(struct model *model, struct cap *cap, uint32_t id)
{
    struct thread *thread = model_thread(model, id);
    if (!thread)
        return;
    struct thread *waker = cap->thread;
    if (thread->state == THREAD_RUNNING && waker && waker != thread)
        thread->early_waker = waker->id;
    if (!thread_state_is_blocked(thread->state))
        return;
    if (!waker && thread->early_waker != 0)
        waker = model_thread(model, thread->early_waker);
    change_state(model, thread, THREAD_RUNNABLE, waker);
    thread->stop_status = 0;
}

void on_migrate(struct model *model, struct evl_migrate_thread migration)
{
    struct thread *thread = model_thread(model, migration.thread);
    struct cap *cap = cap_named(model, migration.new_cap);
    if (thread && cap && thread->state != THREAD_RUNNING)
        thread->cap = cap;
}

void on_thread_label(struct model *model, struct cap *cap, struct evl_thread_label label)
{
    struct thread *thread = model_thread(model, label.thread);
    /* A thread can be labelled after it has finished. Only one older than the log is new to us. */
    if (!thread && label.thread < model->first_created)
        thread = add_thread(model, cap, label.thread, THREAD_ON_OTHER);
    if (!thread)
        return;
    thread_set_label(thread, label.text);
    thread->is_spark_thread |= bytes_equal(label.text, bytes_of("spark evaluator"));
    thread->is_system = bytes_start_with(label.text, bytes_of("IOManager")) ||
                        bytes_equal(label.text, bytes_of("TimerManager"));
}

void threads_finish(struct model *model)
{
    g_autoptr(GPtrArray) live = thread_table_list(&model->threads);
    for (guint i = 0; i < live->len; i++)
        remove_thread(model, live->pdata[i]);
}

bool model_subject(const struct model *model, const struct evl_event *event, uint32_t *thread)
{
    const struct evl_schema *schema = evl_schema_of(event->id);
    if (schema && schema->field_count > 0 && schema->fields[0].type == EVL_FIELD_THREAD) {
        struct evl_payload payload = evl_event_payload(event);
        *thread = evl_take_THREAD(&payload);
        return true;
    }
    const struct thread *running = model_running_thread(model, event);
    *thread = running ? running->id : 0;
    return running != nullptr;
}
