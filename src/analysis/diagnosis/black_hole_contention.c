/* A thread that needs a thunk which another is evaluating blocks. That matters if its cap then
 * idles. */
#include "analysis/diagnosis/rule.h"

/* One thread that waits this seldom for sparks is only collecting their results. */
static constexpr double ONE_THREADS_SHARE = 0.8;
static constexpr uint64_t FEW_WAITS_PER_CAP = 50;

struct black_holes {
    const struct case_file *file;
    uint64_t count;
    struct sliced_time blocked;
    struct culprit waiter;
};

static void on_unblocked(void *state, const struct thread_change *change)
{
    struct black_holes *holes = state;
    holes->count += range_length(change->range) > 0;
    sliced_time_add(&holes->blocked, holes->file->slicing, change->range, 1);
}

static void on_thread_gone(void *state, struct thread *thread)
{
    struct black_holes *holes = state;
    culprit_offer(&holes->waiter, thread, thread->times.ns[THREAD_ON_BLACK_HOLE]);
}

static void start(void *state, struct model *model)
{
    static const struct observer observer = {
        .thread_change = on_unblocked,
        .from_states = 1 << THREAD_ON_BLACK_HOLE,
        .thread_gone = on_thread_gone,
    };
    model_observe(model, &observer, state);
}

static void clear(void *state)
{
    g_free(((struct black_holes *)state)->waiter.name);
}

static bool conclude(void *state, const struct case_file *file, struct finding *finding)
{
    const struct black_holes *holes = state;
    const struct occupancy *occupancy = file->occupancy;
    bool waits_for_sparks =
        file->totals->sparks.converted > 0 &&
        holes->count < FEW_WAITS_PER_CAP * occupancy->most_caps &&
        share_of(holes->waiter.amount, sliced_time_total(&holes->blocked)) >= ONE_THREADS_SHARE;
    finding->cost_ns = as_elapsed(occupancy, occupancy->black_hole_ns);
    if (!file->has_all_caps || waits_for_sparks || file->found[SPARKS_TOO_FINE] ||
        !is_notable(file, finding->cost_ns, NOTABLE_IDLE_SHARE))
        return false;

    finding->range = sliced_time_extent(&holes->blocked, file->slicing);
    finding->threads = culprit_name(&holes->waiter, file);
    finding->evidence = report_format(
        file->report,
        "Threads blocked %s time(s) on a thunk that another thread was evaluating, most of all %s, "
        "and caps stood idle meanwhile. `evlog threads` lists the owners.",
        format_count(holes->count).text, finding->threads);
    finding->advice =
        file->totals->sparks.converted > 0
            ? "Make each spark independent of the others: evaluate what they share, or what one "
              "needs of another, before sparking them."
            : "Evaluate each value before it is shared: call `evaluate` on it first, and only then "
              "put it in the IORef, MVar or table that other threads read.";
    return true;
}

const struct rule BLACK_HOLE_CONTENTION_RULE = {
    .id = "blackhole-contention",
    .title = "Threads wait for each other's thunks",
    .state_size = sizeof(struct black_holes),
    .start = start,
    .clear = clear,
    .conclude = conclude,
};
