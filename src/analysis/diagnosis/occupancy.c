#include "analysis/diagnosis/occupancy.h"

#include "support/units.h"

/* With a core to run on, a cap picks up a runnable thread much sooner than this. */
static constexpr uint64_t SLOW_WAKE_NS = 500 * NS_PER_US;

/* As a number of caps, on average. */
static constexpr double MANY_STARVED = 0.25;

static void advance(struct occupancy *occupancy, const struct process *process)
{
    const struct model *model = occupancy->model;
    struct range range = {occupancy->last_ns, range_clamp(model->range, model->now_ns)};
    uint64_t stopped_ns = model_stopped_ns(model, process);
    uint64_t length = sub_capped(range_length(range), stopped_ns - occupancy->last_stopped_ns);
    occupancy->last_ns = range.to_ns;
    occupancy->last_stopped_ns = stopped_ns;

    uint32_t running = model->threads_in[THREAD_RUNNING];
    uint32_t runnable = model->threads_in[THREAD_RUNNABLE];
    if (running + runnable == 0)
        return;
    uint32_t spare = (uint32_t)sub_capped(model->enabled_caps, running);
    occupancy->most_caps = MAX(occupancy->most_caps, model->enabled_caps);
    occupancy->running_ns[MIN(running, MOST_RUNNING)] += length;
    occupancy->shared_ns += running > 1 ? length : 0;
    occupancy->spare_ns += length * spare;
    occupancy->black_hole_ns += length * MIN(spare, model->threads_in[THREAD_ON_BLACK_HOLE]);
    occupancy->queued_ns += running > 0 ? length * MIN(spare, runnable) : 0;
    sliced_time_add(&occupancy->spare, occupancy->slicing,
                    (struct range){range.to_ns - length, range.to_ns}, spare);
}

static void on_thread_change(void *state, const struct thread_change *change)
{
    struct occupancy *occupancy = state;
    const struct thread *thread = change->thread;
    advance(occupancy, thread->cap->process);

    uint64_t waited_ns = range_length(change->range) - change->gc_ns;
    if (UNLIKELY(waited_ns > SLOW_WAKE_NS) && thread->state == THREAD_RUNNABLE &&
        change->next == THREAD_RUNNING) {
        uint64_t idle_ns = min_u64(waited_ns, occupancy->model->now_ns - thread->cap->last_ran_ns);
        occupancy->starved_ns += idle_ns > SLOW_WAKE_NS ? idle_ns : 0;
    }
}

void occupancy_start(struct occupancy *occupancy, struct model *model)
{
    static const struct observer observer = {.thread_change = on_thread_change};
    struct range span = model_span(model);
    *occupancy = (struct occupancy){model, slicing_of(span), .last_ns = span.from_ns};
    model_observe(model, &observer, occupancy);
}

bool was_short_of_cores(const struct occupancy *occupancy)
{
    return share_of(occupancy->starved_ns, range_length(occupancy->slicing.span)) > MANY_STARVED;
}
