/*
 * Work was handed out to run in parallel, yet caps idle while a few threads go on. A program that
 * never tried, or whose other threads only tick and serve, is not at fault.
 */
#include "analysis/diagnosis/rule.h"

/* A thread that runs for less than this was not given any work to speak of. */
static constexpr uint64_t LEAST_WORK_NS = 200 * NS_PER_US;

/*
 * How much of the run other workers must have run alongside, to show that parallelism was meant. A
 * thread that is woken again and again may be a logger, and so needs more. So does the main thread,
 * which may just be busy with what is sequential.
 */
static constexpr double SHARED_BY_FRESH_WORKERS = 0.001;
static constexpr double SHARED_BY_ANY_WORKERS = 0.05;

/* With this many pieces for each cap, the work is spread as well as it can be. */
static constexpr uint64_t PIECES_PER_CAP = 8;

struct marks {
    uint64_t spare_ns, shared_ns; /* the occupancy's totals when it last began to run */
    uint64_t alone_ns, alongside_ns;
    bool was_woken, has_slept;
};

struct imbalance {
    const struct case_file *file;
    size_t slot;
    uint64_t all_ns, workers_ns, main_ns; /* spare cap time, by who was running */
    uint64_t fresh_alongside_ns, any_alongside_ns, main_alongside_ns;
    uint64_t top_alongside_ns, top_fresh_ns; /* the part of those that is the top thread's */
    uint64_t work_ns, most_work_ns;          /* running time: of all, and of the busiest */
    struct culprit top;
};

static void on_thread_gone(void *state, struct thread *thread)
{
    struct imbalance *imbalance = state;
    const struct marks *marks = thread_slot(thread, imbalance->slot);
    imbalance->all_ns += marks->alone_ns;
    if (thread->is_system || marks->has_slept || thread->times.ns[THREAD_RUNNING] < LEAST_WORK_NS)
        return;
    bool is_main = thread->parent == 0 && !thread->is_spark_thread;
    imbalance->work_ns += thread->times.ns[THREAD_RUNNING];
    imbalance->most_work_ns = max_u64(imbalance->most_work_ns, thread->times.ns[THREAD_RUNNING]);
    *(is_main ? &imbalance->main_ns : &imbalance->workers_ns) += marks->alone_ns;
    uint64_t fresh_ns = !is_main && !marks->was_woken ? marks->alongside_ns : 0;
    imbalance->main_alongside_ns += is_main ? marks->alongside_ns : 0;
    imbalance->fresh_alongside_ns += fresh_ns;
    imbalance->any_alongside_ns += marks->alongside_ns;
    if (marks->alone_ns > imbalance->top.amount) {
        imbalance->top_alongside_ns = marks->alongside_ns;
        imbalance->top_fresh_ns = fresh_ns;
    }
    culprit_offer(&imbalance->top, thread, marks->alone_ns);
}

static void on_thread_change(void *state, const struct thread_change *change)
{
    struct imbalance *imbalance = state;
    const struct occupancy *occupancy = imbalance->file->occupancy;
    struct thread *thread = change->thread;
    struct marks *marks = thread_slot(thread, imbalance->slot);
    if (change->next == THREAD_RUNNING) {
        marks->spare_ns = occupancy->spare_ns;
        marks->shared_ns = occupancy->shared_ns;
    } else if (thread->state == THREAD_RUNNING) {
        marks->alone_ns += occupancy->spare_ns - marks->spare_ns;
        marks->alongside_ns += occupancy->shared_ns - marks->shared_ns;
    } else if (change->waker) {
        marks->was_woken = true;
        marks->has_slept |= change->waker->is_system;
    }
}

static void start(void *state, struct model *model)
{
    static const struct observer observer = {.thread_change = on_thread_change,
                                             .thread_gone = on_thread_gone};
    ((struct imbalance *)state)->slot = model_add_thread_slot(model, sizeof(struct marks));
    model_observe(model, &observer, state);
}

static void clear(void *state)
{
    g_free(((struct imbalance *)state)->top.name);
}

/* How many caps the program had work for at its widest. Further caps are no matter of balance. */
static uint64_t width_of(const struct case_file *file, bool is_queued)
{
    uint64_t width = min_u64(file->occupancy->most_caps, MOST_RUNNING);
    for (uint64_t wide_ns = 0; width > 2 && !is_queued; width--) {
        wide_ns += file->occupancy->running_ns[width];
        if (share_of(wide_ns, file->elapsed_ns) >= SHARED_BY_FRESH_WORKERS)
            break;
    }
    return width;
}

static bool has_other_cause(const struct case_file *file)
{
    return !file->has_all_caps || was_short_of_cores(file->occupancy) ||
           file->found[GC_SYNC_STALL] || file->found[SPARKS_TOO_FINE] ||
           file->found[BLACK_HOLE_CONTENTION] || file->found[LOCK_CONTENTION];
}

/* Whether threads with real work waited for a busy cap while another idled. */
static bool has_queue(const struct imbalance *imbalance, const struct case_file *file)
{
    const struct occupancy *occupancy = file->occupancy;
    uint64_t queued_ns = min_u64(sub_capped(occupancy->queued_ns, occupancy->starved_ns),
                                 imbalance->work_ns - imbalance->most_work_ns);
    return is_notable(file, as_elapsed(occupancy, queued_ns), NOTABLE_SHARE);
}

static bool was_meant_to_be_parallel(const struct imbalance *imbalance,
                                     const struct case_file *file)
{
    return share_of(imbalance->any_alongside_ns - imbalance->top_alongside_ns, file->elapsed_ns) >=
               SHARED_BY_ANY_WORKERS ||
           share_of(imbalance->fresh_alongside_ns - imbalance->top_fresh_ns, file->elapsed_ns) >=
               SHARED_BY_FRESH_WORKERS;
}

/* Alone, the main thread may be in a sequential phase. It is to blame if it took one of a few
 * pieces. */
static bool main_is_worker(const struct imbalance *imbalance, const struct case_file *file,
                           uint64_t width)
{
    return share_of(imbalance->main_alongside_ns, file->elapsed_ns) >= SHARED_BY_ANY_WORKERS &&
           file->totals->sparks.converted < PIECES_PER_CAP * width;
}

static const char *advice(const struct case_file *file, bool is_queued, uint64_t width)
{
    if (is_queued)
        return "Let the threads spread: if they are pinned with forkOn or +RTS -qm, unpin them, or "
               "give each its own cap.";
    if (file->totals->sparks.converted >= PIECES_PER_CAP * width)
        return "Split the largest of the sparks, or spark it first.";
    return report_format(file->report,
                         "Split the work more evenly, or into at least %s pieces that idle caps "
                         "take from a queue or as sparks. In a pipeline, give that thread's stage "
                         "more threads.",
                         format_count(PIECES_PER_CAP * width).text);
}

static bool conclude(void *state, const struct case_file *file, struct finding *finding)
{
    const struct imbalance *imbalance = state;
    const struct occupancy *occupancy = file->occupancy;
    bool is_queued = has_queue(imbalance, file);
    if (has_other_cause(file) || (!is_queued && !was_meant_to_be_parallel(imbalance, file)))
        return false;

    uint64_t width = width_of(file, is_queued);
    uint64_t narrow_ns = 0;
    uint64_t lost_ns = 0;
    for (uint64_t caps = 1; caps < width; caps++) {
        narrow_ns += occupancy->running_ns[caps];
        lost_ns += scaled(occupancy->running_ns[caps], share_of(width - caps, width));
    }
    uint64_t blamed_ns = imbalance->workers_ns;
    if (is_queued || main_is_worker(imbalance, file, width))
        blamed_ns += imbalance->main_ns;
    finding->cost_ns = scaled(lost_ns, share_of(blamed_ns, imbalance->all_ns));
    if (!is_notable(file, finding->cost_ns, NOTABLE_IDLE_SHARE))
        return false;

    finding->range = sliced_time_extent(&occupancy->spare, file->slicing);
    finding->threads = culprit_name(&imbalance->top, file);
    finding->evidence = report_format(
        file->report, "For %s, fewer than %s caps had work%s. The longest to go on was %s.",
        format_duration(narrow_ns).text, format_count(width).text,
        is_queued ? ", although runnable threads were queued on a busy one" : "", finding->threads);
    finding->advice = advice(file, is_queued, width);
    return true;
}

const struct rule LOAD_IMBALANCE_RULE = {
    .id = "load-imbalance",
    .title = "The work is spread unevenly, so caps idle while others work",
    .state_size = sizeof(struct imbalance),
    .start = start,
    .clear = clear,
    .conclude = conclude,
};
