/* Threads that never end, and that were started all through the run and not as one pool. */
#include "analysis/diagnosis/rule.h"

static constexpr uint64_t FEWEST_THREADS = 100;

/* A thread's first stack chunk, by default. What the thread refers to comes on top. */
static constexpr uint64_t BYTES_PER_THREAD = KIB;

enum { QUARTERS = 4 };
static constexpr double LEAST_IN_A_QUARTER = 0.08;

struct kind {
    struct evl_bytes name;
    uint64_t count;
};

struct survivors {
    uint64_t count;
    uint64_t by_quarter[QUARTERS];
    struct thread_times times;
    uint32_t example;
};

struct leak {
    const struct case_file *file;
    uint64_t started;
    uint32_t main_thread; /* 0 until it has finished */
    struct survivors alive;
    struct named_table kinds;
    struct output scratch;
};

/* Of the threads with no parent that last for most of the log, the main thread is the oldest. */
static bool could_be_main(const struct leak *leak, const struct thread *thread)
{
    const struct model *model = leak->file->model;
    /* In a stretch of a run that goes on, no thread older than the stretch shows its parent. */
    bool may_hold_exit = model->outline.is_complete || thread->was_created;
    return may_hold_exit && thread->parent == 0 && thread->has_finished &&
           model->now_ns - thread->first_ns > range_length(model->outline.span) / 2 &&
           (leak->main_thread == 0 || thread->id < leak->main_thread);
}

static void add_survivor(struct leak *leak, const struct thread *thread)
{
    struct survivors *alive = &leak->alive;
    alive->by_quarter[slice_at(leak->file->slicing, thread->first_ns) * QUARTERS / SLICE_COUNT]++;
    thread_times_add(&alive->times, &thread->times);
    ((struct kind *)named_table_get(&leak->kinds, group_name(thread, &leak->scratch)))->count++;
    if (++alive->count == FEWEST_THREADS / 2)
        alive->example = thread->id;
}

static void on_thread_gone(void *state, struct thread *thread)
{
    struct leak *leak = state;
    const struct model *model = leak->file->model;
    if (could_be_main(leak, thread) && model_in_range(model)) {
        leak->main_thread = thread->id;
        leak->alive = (struct survivors){};
        named_table_free(&leak->kinds);
        leak->kinds = named_table_new(sizeof(struct kind), nullptr);
    } else if (thread->was_created && !thread->is_system &&
               range_has(model->range, thread->first_ns)) {
        leak->started++;
        /* When the main thread has finished, the runtime kills the others, and they finish too. */
        if (!thread->has_finished || !model_in_range(model) || leak->main_thread != 0)
            add_survivor(leak, thread);
    }
}

static void start(void *state, struct model *model)
{
    static const struct observer observer = {.thread_gone = on_thread_gone};
    struct leak *leak = state;
    leak->kinds = named_table_new(sizeof(struct kind), nullptr);
    leak->scratch = output_to_memory();
    model_observe(model, &observer, state);
}

static void clear(void *state)
{
    named_table_free(&((struct leak *)state)->kinds);
    output_close(&((struct leak *)state)->scratch);
}

static const struct kind *commonest_kind(const struct leak *leak)
{
    const struct kind *commonest = leak->kinds.items->pdata[0];
    for (guint i = 1; i < leak->kinds.items->len; i++) {
        const struct kind *kind = leak->kinds.items->pdata[i];
        commonest = kind->count > commonest->count ? kind : commonest;
    }
    return commonest;
}

static bool conclude(void *state, const struct case_file *file, struct finding *finding)
{
    const struct leak *leak = state;
    const struct survivors *alive = &leak->alive;
    if (alive->count < FEWEST_THREADS || !file->has_all_caps || file->elapsed_ns < NOISE_NS)
        return false;
    for (size_t i = 0; i < QUARTERS; i++) {
        if (share_of(alive->by_quarter[i], alive->count) < LEAST_IN_A_QUARTER)
            return false;
    }
    enum thread_state usual = main_state_of(&alive->times);
    /* Threads that wait for a cap are a backlog, and will end. */
    if (!thread_state_is_blocked(usual) && usual != THREAD_FOREIGN)
        return false;

    const struct kind *kind = commonest_kind(leak);
    finding->cost_bytes = alive->count * BYTES_PER_THREAD;
    finding->range = file->slicing.span;
    finding->threads = report_format(file->report, "%s", kind->name.data);
    finding->evidence = report_format(
        file->report,
        "%s of the %s threads that were started are still alive at the end, about %.0f more each "
        "second. Most are %s, and %s are in the group %s.",
        format_count(alive->count).text, format_count(leak->started).text,
        share_of(alive->count, file->elapsed_ns) * NS_PER_S, THREAD_STATES[usual].phrase,
        format_count(kind->count).text, finding->threads);
    finding->advice = report_format(
        file->report,
        "End each thread with the work that it serves: start it with withAsync, or killThread it "
        "in a bracket. `evlog threads --thread %u` shows one of them, and who started it.",
        alive->example);
    return true;
}

const struct rule THREAD_LEAK_RULE = {
    .id = "thread-leak",
    .title = "Threads pile up, and never finish",
    .state_size = sizeof(struct leak),
    .start = start,
    .clear = clear,
    .conclude = conclude,
};
