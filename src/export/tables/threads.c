/* Threads, and what they and the caps were doing. */
#include "export/scan.h"
#include "export/state_names.h"

/* Without GC events, the time when the world was stopped stays part of runnable time. */
static struct datum gc_datum(const struct scan *scan, uint64_t gc_ns)
{
    return number_if(model_has(scan->model, EVL_GC_START), gc_ns);
}

static const struct attribute THREAD_ATTRIBUTES[] = {
    LOG_ATTRIBUTE,
    INTERVAL_ATTRIBUTES,
    {"thread", TYPE_INTEGER, "Its id"},
    {"label", TYPE_TEXT, "Its last label"},
    {"label_group", TYPE_TEXT, "The label with each number as #, as `evlog threads` groups by"},
    {"parent", TYPE_INTEGER, "The thread that created it"},
    {"finished", TYPE_BOOLEAN, "If not, it was alive at the end"},
    {"running_ns", TYPE_INTEGER, "This and the columns below add up to duration_ns"},
    {"runnable_ns", TYPE_INTEGER, "Waiting for a cap"},
    {"gc_ns", TYPE_INTEGER, "The same, while the world was stopped"},
    {"foreign_ns", TYPE_INTEGER, "In safe foreign calls"},
    {"blocked_mvar_ns", TYPE_INTEGER, "In the threaded runtime, this includes delays and I/O"},
    {"blocked_stm_ns", TYPE_INTEGER},
    {"blocked_black_hole_ns", TYPE_INTEGER},
    {"blocked_delay_ns", TYPE_INTEGER},
    {"blocked_io_ns", TYPE_INTEGER},
    {"blocked_throw_to_ns", TYPE_INTEGER},
    {"blocked_other_ns", TYPE_INTEGER, "For another reason, or one that the log does not show"},
};

static void on_thread_gone(void *state, struct thread *thread)
{
    struct scan *scan = state;
    const struct model *model = scan->model;
    if (thread->first_ns >= model->range.to_ns || model->now_ns < model->range.from_ns)
        return;
    struct range life = {range_clamp(model->range, thread->first_ns),
                         range_clamp(model->range, model->now_ns)};
    struct datum data[COUNT_OF(THREAD_ATTRIBUTES) - 1] = {
        INTERVAL_DATA(life),
        number_datum(thread->id),
        scan_keep(scan, thread->label),
        scan_keep(scan, group_name(thread, scan->state)),
        number_if(thread->parent != 0, thread->parent),
        flag_datum(thread->has_finished && model_in_range(model)),
    };
    struct datum *times = data + COUNT_OF(data) - THREAD_STATE_COUNT;
    for (size_t i = 0; i < THREAD_STATE_COUNT; i++)
        times[i] = number_datum(thread->times.ns[i]);
    times[THREAD_IN_GC] = gc_datum(scan, thread->times.ns[THREAD_IN_GC]);
    scan_add_row(scan, data, COUNT_OF(data));
}

static void begin_threads(struct scan *scan)
{
    static const struct observer observer = {.thread_gone = on_thread_gone};
    struct output scratch = output_to_memory();
    scan->state = g_memdup2(&scratch, sizeof scratch);
    scan_feed_model(scan, &observer);
}

static void end_threads(struct scan *scan)
{
    output_close(scan->state);
    g_free(scan->state);
}

const struct relation THREADS_RELATION = {
    .name = "threads",
    .purpose = "Each thread's life, and its time by state",
    ATTRIBUTES(THREAD_ATTRIBUTES),
    .recorded_by = EVL_CLASS_SCHEDULER,
    .begin = begin_threads,
    .end = end_threads,
};

static const struct attribute THREAD_STATE_ATTRIBUTES[] = {
    LOG_ATTRIBUTE,
    INTERVAL_ATTRIBUTES,
    {"thread", TYPE_INTEGER},
    {"label", TYPE_TEXT, "The thread's label at the end of it"},
    {"state", TYPE_TEXT, "A column of `threads` without its _ns, such as blocked_mvar", true},
    {"cap", TYPE_INTEGER, "The cap that the thread ran on, or belonged to", true},
    {"gc_ns", TYPE_INTEGER, "The part of a runnable state when the world was stopped"},
    {"waker", TYPE_INTEGER, "The thread that ended a blocked state"},
    {"owner", TYPE_INTEGER, "The thread that owned the black hole"},
};

static void on_thread_change(void *state, const struct thread_change *change)
{
    struct scan *scan = state;
    const struct thread *thread = change->thread;
    if (range_length(change->range) == 0)
        return;
    ADD_ROW(scan, INTERVAL_DATA(change->range), number_datum(thread->id),
            scan_keep(scan, thread->label), word_datum(thread_state_name(thread->state)),
            number_datum(thread->cap->number), gc_datum(scan, change->gc_ns),
            number_if(change->waker, change->waker ? change->waker->id : 0),
            number_if(thread->state == THREAD_ON_BLACK_HOLE && thread->owner != 0, thread->owner));
}

const struct relation THREAD_STATES_RELATION = {
    .name = "thread_states",
    .purpose = "Each stretch of time that a thread spent in one state",
    ATTRIBUTES(THREAD_STATE_ATTRIBUTES),
    .recorded_by = EVL_CLASS_SCHEDULER,
    .observer = &(const struct observer){.thread_change = on_thread_change},
};

static const struct attribute CAP_STATE_ATTRIBUTES[] = {
    LOG_ATTRIBUTE,
    INTERVAL_ATTRIBUTES,
    {"cap", TYPE_INTEGER, .has_few_values = true},
    {"state", TYPE_TEXT, "running, collecting, gc_wait or idle", true},
};

static void on_cap_interval(void *scan, const struct cap_interval *interval)
{
    ADD_ROW(scan, INTERVAL_DATA(interval->range), number_datum(interval->cap->number),
            word_datum(cap_state_name(interval->state)));
}

/* Without scheduler events, a cap that ran would pass for idle. */
static void begin_cap_states(struct scan *scan)
{
    static const struct observer observer = {.cap_interval = on_cap_interval};
    if (input_has(scan->input, EVL_RUN_THREAD))
        scan_feed_model(scan, &observer);
}

const struct relation CAP_STATES_RELATION = {
    .name = "cap_states",
    .purpose = "Each stretch of time that a cap spent in one state",
    ATTRIBUTES(CAP_STATE_ATTRIBUTES),
    .recorded_by = EVL_CLASS_SCHEDULER,
    .begin = begin_cap_states,
};
