/*
 * Tiny sparks cost more than they give: making them takes time, and most never reach another cap.
 */
#include "analysis/diagnosis/rule.h"

/* Rough costs: a thunk and a push; a steal, with its cache misses. */
static constexpr double MAKING_NS = 15;
static constexpr double CONVERTING_NS = 200;

static constexpr double MANY_OVERFLOWED = 0.25;
static constexpr uint64_t TINY_GRAIN_NS = 5 * NS_PER_US;
static constexpr uint64_t GOOD_GRAIN_NS = NS_PER_MS;
static constexpr uint64_t FEWEST_SPARKS = 4096;

static uint64_t cap_time_running(const struct occupancy *occupancy)
{
    uint64_t total = 0;
    for (size_t caps = 1; caps <= MOST_RUNNING; caps++)
        total += caps * occupancy->running_ns[caps];
    return total;
}

static bool conclude(void *, const struct case_file *file, struct finding *finding)
{
    const struct evl_spark_counters *sparks = &file->totals->sparks;
    uint64_t total = spark_total(sparks);
    uint64_t running_ns = cap_time_running(file->occupancy);
    if (total < FEWEST_SPARKS || running_ns == 0)
        return false;

    uint64_t grain_ns = running_ns / total;
    uint64_t overhead_ns =
        add_capped(scaled(total, MAKING_NS), scaled(sparks->converted, CONVERTING_NS));
    finding->cost_ns = as_elapsed(file->occupancy, min_u64(overhead_ns, running_ns));

    /* Work that overflows, or is too small to steal in time, is done by the thread that made it. */
    bool leaves_caps_idle =
        share_of(sparks->overflowed, total) >= MANY_OVERFLOWED || grain_ns < TINY_GRAIN_NS;
    uint64_t idle_ns = as_elapsed(file->occupancy, file->occupancy->spare_ns);
    if (leaves_caps_idle && file->has_all_caps && !was_short_of_cores(file->occupancy) &&
        is_notable(file, idle_ns, NOTABLE_IDLE_SHARE))
        finding->cost_ns += idle_ns;
    if (!is_notable(file, finding->cost_ns, NOTABLE_SHARE))
        return false;

    finding->range = file->slicing.span;
    finding->evidence = report_format(
        file->report,
        "The program made %s sparks, one for every %s of work. %s of them overflowed the pool, and "
        "%s were run in parallel.",
        format_count(total).text, format_duration(grain_ns).text,
        format_share(share_of(sparks->overflowed, total)).text,
        format_share(share_of(sparks->converted, total)).text);
    uint64_t chunk = 10;
    while (chunk * max_u64(grain_ns, 1) < GOOD_GRAIN_NS)
        chunk *= 10;
    finding->advice = report_format(
        file->report,
        "Give each spark about %s times as much work: use parListChunk %s for a list, or stop "
        "sparking below a cut-off in a recursion.",
        format_count(chunk).text, report_format(file->report, "%llu", (unsigned long long)chunk));
    return true;
}

const struct rule SPARKS_TOO_FINE_RULE = {
    .id = "sparks-too-fine",
    .title = "Sparks are too small and too many",
    .state_size = sizeof(const struct case_file *),
    .conclude = conclude,
};
