/*
 * A parallel collection wakes its helpers and waits for all of them, however little there is to do.
 */
#include "analysis/diagnosis/rule.h"

/* Generous figures for one thread on its own, so that what is left over is surely waste. */
static constexpr uint64_t SEQUENTIAL_FIXED_NS = 8 * NS_PER_US;
static constexpr double SEQUENTIAL_NS_PER_BYTE = 4;

/* A busy machine alone makes any parallel program lose a tenth of its run here. */
static constexpr double LEAST_SHARE = 0.2;

struct waste {
    const struct case_file *file;
    uint64_t count, pause_ns, copied_bytes, major_bytes;
    struct sliced_time wasted;
};

static void on_collection(void *state, const struct collection *collection)
{
    struct waste *waste = state;
    if (!collection->has_stats || !collection->is_parallel)
        return;
    /* Until the last thread has stopped, a sequential collection would have waited too. */
    struct range pause = {max_u64(collection->request_ns, collection->last_stop_ns),
                          collection->end_ns};
    uint64_t alone_ns =
        add_capped(SEQUENTIAL_FIXED_NS, scaled(collection->stats.copied, SEQUENTIAL_NS_PER_BYTE));
    waste->count++;
    waste->pause_ns += range_length(pause);
    waste->copied_bytes = add_capped(waste->copied_bytes, collection->stats.copied);
    if (collection_is_major(collection))
        waste->major_bytes = max_u64(waste->major_bytes, collection->stats.copied);
    if (alone_ns < range_length(pause))
        sliced_time_add(&waste->wasted, waste->file->slicing,
                        (struct range){pause.from_ns + alone_ns, pause.to_ns}, 1);
}

static void start(void *state, struct model *model)
{
    static const struct observer observer = {.collection = on_collection};
    model_observe(model, &observer, state);
}

static bool conclude(void *state, const struct case_file *file, struct finding *finding)
{
    /* A major collection of this size is worth sharing out. */
    constexpr uint64_t large_heap = 64 * MIB;
    const struct waste *waste = state;
    finding->cost_ns = sliced_time_total(&waste->wasted);
    if (!is_notable(file, finding->cost_ns, LEAST_SHARE) || finding->cost_ns < waste->pause_ns / 2)
        return false;

    const struct work_balance *balance = &file->totals->balance;
    finding->range = sliced_time_extent(&waste->wasted, file->slicing);
    finding->evidence = report_format(
        file->report,
        "%s parallel collections, on up to %u threads, each took %s on average to copy %s. Their "
        "work balance is %s. One thread alone would have been quicker.",
        format_count(waste->count).text, balance->threads,
        format_duration(waste->pause_ns / waste->count).text,
        format_bytes(waste->copied_bytes / waste->count).text,
        format_share(work_balance_cell(balance).real).text);
    bool keeps_majors = waste->major_bytes >= large_heap && !was_run_with(file, "-qg");
    finding->rts_flags = keeps_majors ? "-qg1" : "-qg";
    finding->advice = report_format(
        file->report,
        "Run with +RTS %s, which %s. If the machine has fewer than %u free cores, lower -N too.",
        finding->rts_flags,
        keeps_majors ? "keeps parallel collection for the old generation only"
                     : "turns parallel collection off",
        balance->threads);
    return true;
}

const struct rule PARALLEL_GC_IMBALANCE_RULE = {
    .id = "parallel-gc-imbalance",
    .title = "Parallel collections spend their time waiting for each other",
    .state_size = sizeof(struct waste),
    .start = start,
    .conclude = conclude,
};
