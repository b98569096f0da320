#include "analysis/diagnosis/diagnosis.h"

#include "analysis/diagnosis/rule.h"

static const struct rule *const RULES[CAUSE_COUNT] = {
    [GC_SYNC_STALL] = &GC_SYNC_STALL_RULE,
    [PARALLEL_GC_IMBALANCE] = &PARALLEL_GC_IMBALANCE_RULE,
    [SMALL_NURSERY] = &SMALL_NURSERY_RULE,
    [THREAD_LEAK] = &THREAD_LEAK_RULE,
    [HEAP_GROWTH] = &HEAP_GROWTH_RULE,
    [LONG_GC_PAUSE] = &LONG_GC_PAUSE_RULE,
    [SPARKS_TOO_FINE] = &SPARKS_TOO_FINE_RULE,
    [BLACK_HOLE_CONTENTION] = &BLACK_HOLE_CONTENTION_RULE,
    [LOCK_CONTENTION] = &LOCK_CONTENTION_RULE,
    [LOAD_IMBALANCE] = &LOAD_IMBALANCE_RULE,
};

struct diagnosis {
    struct case_file file;
    struct occupancy occupancy;
    void *states[CAUSE_COUNT];
};

struct ranked_finding {
    const struct rule *rule;
    const struct finding *finding;
    double weight;
};

struct diagnosis *diagnosis_new(struct model *model, const struct totals *totals,
                                struct heap_profile *profile)
{
    struct diagnosis *diagnosis = g_new0(struct diagnosis, 1);
    diagnosis->file = (struct case_file){model, totals, profile, &diagnosis->occupancy,
                                         slicing_of(model_span(model))};
    occupancy_start(&diagnosis->occupancy, model);
    for (size_t i = 0; i < CAUSE_COUNT; i++) {
        const struct case_file **state = g_malloc0(RULES[i]->state_size);
        *state = &diagnosis->file;
        diagnosis->states[i] = state;
        if (RULES[i]->start)
            RULES[i]->start(state, model);
    }
    return diagnosis;
}

void diagnosis_free(struct diagnosis *diagnosis)
{
    for (size_t i = 0; i < CAUSE_COUNT; i++) {
        if (RULES[i]->clear)
            RULES[i]->clear(diagnosis->states[i]);
        g_free(diagnosis->states[i]);
    }
    g_free(diagnosis);
}

/* Time and memory meet as shares: of the run, and of the largest heap. */
static double weight_of(const struct case_file *file, const struct finding *finding)
{
    /* The memory findings are leaks, and a leak that is small in a short run does not stay so. */
    constexpr double least_for_a_leak = 0.3;
    uint64_t heap_bytes = max_u64(file->totals->heaps[0].max_heap_bytes, finding->cost_bytes);
    double of_memory = share_of(finding->cost_bytes, heap_bytes);
    return share_of(finding->cost_ns, file->elapsed_ns) +
           (finding->cost_bytes > 0 ? MAX(of_memory, least_for_a_leak) : 0);
}

static int heaviest_first(const void *a, const void *b)
{
    double one = ((const struct ranked_finding *)a)->weight;
    double other = ((const struct ranked_finding *)b)->weight;
    return (other > one) - (other < one);
}

static void add_finding(struct table *table, const struct case_file *file,
                        const struct ranked_finding *ranked)
{
    const struct finding *finding = ranked->finding;
    bool costs_time = finding->cost_ns > 0;
    ADD_CELLS(
        table, string_cell(ranked->rule->id), string_cell(ranked->rule->title),
        known_if(costs_time, duration_cell(finding->cost_ns)),
        known_if(costs_time, share_cell(MIN(1, share_of(finding->cost_ns, file->elapsed_ns)))),
        known_if(finding->cost_bytes > 0, bytes_cell(finding->cost_bytes)),
        moment_cell(finding->range.from_ns), moment_cell(finding->range.to_ns),
        string_cell(finding->threads), string_cell(finding->evidence), string_cell(finding->advice),
        string_cell(finding->rts_flags));
}

/* Say what the log keeps the rules from seeing. False if that is a whole class of events. */
static bool note_blind_spots(const struct case_file *file)
{
    const struct model *model = file->model;
    struct report *report = file->report;
    if (!file->process) {
        report_add_note(report, "%s",
                        model->processes->len > 1
                            ? "This log merges several programs. Diagnose each of their own logs."
                            : "The log has no events to diagnose.");
        return false;
    }
    bool has_threads = model_has(model, EVL_RUN_THREAD);
    bool has_heap = model_has(model, EVL_GC_STATS_GHC);
    if (!has_threads)
        report_add_note(report, "Without scheduler events (+RTS -ls), threads were not checked.");
    else if (!file->has_all_caps)
        report_add_note(report, "Some caps' events are lost, so idle caps and leaked threads were "
                                "not checked.");
    if (!has_heap)
        report_add_note(report, "Without GC statistics (+RTS -lg, GHC 7.6 or later), the heap was "
                                "not checked.");
    if (model_has(model, EVL_CONC_MARK_BEGIN))
        report_add_note(report, "The non-moving collector does not measure live data, so its "
                                "growth was not checked.");
    return has_threads && has_heap;
}

static bool has_all_caps(const struct case_file *file)
{
    constexpr double tolerable_loss = 0.05;
    uint64_t lost_ns = sub_capped(file->slicing.span.to_ns, model_all_recorded_until(file->model));
    return share_of(lost_ns, file->elapsed_ns) <= tolerable_loss;
}

void diagnosis_report(struct diagnosis *diagnosis, struct report *report)
{
    struct case_file *file = &diagnosis->file;
    const GPtrArray *processes = file->model->processes;
    file->report = report;
    file->process = processes->len == 1 ? processes->pdata[0] : nullptr;
    file->elapsed_ns = range_length(file->slicing.span);
    file->has_all_caps = has_all_caps(file);

    struct finding findings[CAUSE_COUNT] = {};
    struct ranked_finding ranked[CAUSE_COUNT];
    size_t count = 0;
    for (size_t i = 0; i < CAUSE_COUNT && file->process; i++) {
        if (RULES[i]->conclude(diagnosis->states[i], file, &findings[i])) {
            file->found[i] = &findings[i];
            ranked[count++] =
                (struct ranked_finding){RULES[i], &findings[i], weight_of(file, &findings[i])};
        }
    }
    qsort(ranked, count, sizeof *ranked, heaviest_first);

    struct table *table = report_add_table(report, "findings", "Findings");
    ADD_COLUMNS(table, {"cause", "Cause"}, {"title"}, {"cost_ns", "Time"}, {"cost_share", "Of run"},
                {"cost_bytes", "Memory"}, {"from_ns", "From"}, {"to_ns", "To"}, {"threads"},
                {"evidence"}, {"advice"}, {"rts_flags"});
    for (size_t i = 0; i < count; i++)
        add_finding(table, file, &ranked[i]);
    bool is_checked = note_blind_spots(file);
    record_add(report_add_record(report, nullptr, nullptr), "finding_count", nullptr,
               known_if(is_checked || count > 0, count_cell(count)));
    memset((void *)file->found, 0, sizeof file->found);
}
