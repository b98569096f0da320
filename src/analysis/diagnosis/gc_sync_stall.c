/* A thread can only be stopped where it allocates. One that does not holds up every collection. */
#include "analysis/diagnosis/rule.h"

/* A thread that allocates stops within microseconds of the request. */
static constexpr uint64_t LATE_NS = 100 * NS_PER_US;

/*
 * Any thread is late now and then, when the kernel has taken its core. To be at fault it must be
 * late often, or by more than the kernel ever keeps it off a core.
 */
static constexpr double OFTEN = 0.25;
static constexpr uint64_t LONGER_THAN_KERNEL_NS = 50 * NS_PER_MS;
static constexpr uint64_t ENOUGH_STOPS = 3;

struct stops {
    uint64_t count, late;
    uint64_t late_ns, very_late_ns;
    struct range range; /* of the late ones */
};

struct stalls {
    const struct case_file *file;
    size_t slot;
    uint64_t last_stop_ns;
    struct stops often_late, very_late;
    struct stops of_brief_threads; /* too few each to judge, so they are judged together */
    uint64_t longest_ns;
    struct culprit culprit;
};

static void add_stops(struct stops *sum, const struct stops *more)
{
    if (more->late > 0 && (sum->late == 0 || more->range.from_ns < sum->range.from_ns))
        sum->range.from_ns = more->range.from_ns;
    sum->range.to_ns = max_u64(sum->range.to_ns, more->range.to_ns);
    sum->count += more->count;
    sum->late += more->late;
    sum->late_ns += more->late_ns;
    sum->very_late_ns += more->very_late_ns;
}

static void note_stop(struct stalls *stalls, struct thread *thread, uint64_t request_ns)
{
    const struct model *model = stalls->file->model;
    uint64_t delay_ns = model->now_ns - request_ns;
    /* Two late threads overlap, and the wait is only as long as the later one. */
    uint64_t added_ns = model->now_ns - max_u64(request_ns, stalls->last_stop_ns);
    stalls->last_stop_ns = model->now_ns;
    if (!range_has(model->range, request_ns))
        return;

    struct stops stop = {.count = 1};
    if (delay_ns >= LATE_NS)
        stop = (struct stops){1,
                              1,
                              added_ns,
                              delay_ns >= LONGER_THAN_KERNEL_NS ? added_ns : 0,
                              {request_ns, model->now_ns}};
    add_stops(thread_slot(thread, stalls->slot), &stop);
    stalls->longest_ns = max_u64(stalls->longest_ns, delay_ns);
}

static void judge(struct stalls *stalls, const struct stops *stops)
{
    if (share_of(stops->late, stops->count) >= OFTEN)
        add_stops(&stalls->often_late, stops);
    else if (stops->very_late_ns > 0)
        add_stops(&stalls->very_late, stops);
}

static void on_stop(void *state, const struct thread_change *change)
{
    const struct cap *leader = change->thread->cap->process->leader;
    if (UNLIKELY(leader) && leader->gc_stage == GC_REQUESTED)
        note_stop(state, change->thread, leader->collection.request_ns);
}

static void on_thread_gone(void *state, struct thread *thread)
{
    struct stalls *stalls = state;
    const struct stops *stops = thread_slot(thread, stalls->slot);
    if (stops->count == 0)
        return;
    culprit_offer(&stalls->culprit, thread, stops->late_ns);
    if (stops->count < ENOUGH_STOPS)
        add_stops(&stalls->of_brief_threads, stops);
    else
        judge(stalls, stops);
}

static void start(void *state, struct model *model)
{
    static const struct observer observer = {
        .thread_change = on_stop,
        .from_states = 1 << THREAD_RUNNING,
        .thread_gone = on_thread_gone,
    };
    ((struct stalls *)state)->slot = model_add_thread_slot(model, sizeof(struct stops));
    model_observe(model, &observer, state);
}

static void clear(void *state)
{
    g_free(((struct stalls *)state)->culprit.name);
}

static bool conclude(void *state, const struct case_file *file, struct finding *finding)
{
    struct stalls *stalls = state;
    judge(stalls, &stalls->of_brief_threads);
    struct stops all = stalls->often_late;
    add_stops(&all, &stalls->very_late);
    finding->cost_ns = was_short_of_cores(file->occupancy)
                           ? all.very_late_ns
                           : stalls->often_late.late_ns + stalls->very_late.very_late_ns;
    if (!is_notable(file, finding->cost_ns, NOTABLE_SHARE))
        return false;

    finding->range = all.range;
    finding->threads = culprit_name(&stalls->culprit, file);
    finding->evidence = report_format(
        file->report,
        "%s collection(s) had to wait, for up to %s, mostly for %s to stop. The other caps did "
        "nothing meanwhile. +RTS -s counts this as mutator time.",
        format_count(all.late).text, format_duration(stalls->longest_ns).text, finding->threads);
    finding->advice = "If that thread is in a loop that does not allocate, compile its module with "
                      "-fno-omit-yields. If it is in a long `unsafe` foreign call, import that as "
                      "`safe`.";
    return true;
}

const struct rule GC_SYNC_STALL_RULE = {
    .id = "gc-sync-stall",
    .title = "Collections wait for a thread that is slow to stop",
    .state_size = sizeof(struct stalls),
    .start = start,
    .clear = clear,
    .conclude = conclude,
};
