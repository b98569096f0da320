#include "live/vitals_report.h"

#include "analysis/heap_profile.h"
#include "analysis/run.h"
#include "analysis/thread_names.h"
#include "support/units.h"

static void report_findings(const struct checkup *checkup, struct report *report)
{
    if (checkup->verdict) {
        report_copy_tables(report, checkup->verdict);
        struct table *period = report_add_record(report, "findings_period", nullptr);
        record_add(period, "from_ns", nullptr, moment_cell(checkup->judged.from_ns));
        record_add(period, "to_ns", nullptr, moment_cell(checkup->judged.to_ns));
        return;
    }
    report_add_table(report, "findings", "Findings")->absent = "not checked yet";
    record_add(report_add_record(report, nullptr, nullptr), "finding_count", nullptr,
               known_if(false, count_cell(0)));
}

void vitals_report_summary(const struct vitals *vitals, struct report *report)
{
    struct model *model = vitals_new_model(vitals);
    run_report(model, report);
    /* A cap that is behind the others has lost nothing yet. */
    if (!vitals->is_finished)
        g_ptr_array_set_size(report->notes, 0);

    struct accounting accounting;
    accounting_start(&accounting, model);
    for (guint i = 0; i < vitals->ledger.lanes->len; i++) {
        const struct cap_ledger *lane = vitals->ledger.lanes->pdata[i];
        if (lane->is_named)
            accounting_add(&accounting, model_cap(model, lane->number),
                           vitals_cap_times(vitals, lane));
    }
    accounting_report(&accounting, report);
    accounting_free(&accounting);
    /* The chart would have needed the length of the run in advance. */
    g_array_set_size(report_table(report, "activity")->cells, 0);
    if (vitals->is_finished && vitals->activity.lacks_waits)
        report_add_note(report, "Some caps flushed too late to be put in order, so a part of their "
                                "waiting for GC may count as idle. `evlog summary` on the whole "
                                "log can tell the two apart.");

    if (model_has(model, EVL_GC_START) && !evl_id_set_has(&vitals->declared, EVL_GC_STATS_GHC))
        report_add_note(report,
                        "Before GHC 7.6 a cap's own events do not show who led a "
                        "collection, so these may be miscounted. `evlog summary` can tell.");

    g_autofree struct totals *totals = g_new(struct totals, 1);
    ledger_totals(&vitals->ledger, model, totals);
    totals_report(totals, report);
    report_findings(&vitals->checkup, report);
    if (vitals->is_finished && vitals->was_hurried && vitals->checkup.verdict)
        report_add_note(report, "The findings are of the time from %s to %s.",
                        format_moment(vitals->checkup.judged.from_ns).text,
                        format_moment(vitals->checkup.judged.to_ns).text);
    model_free(model);
}

static bool has(const struct vitals *vitals, enum evl_id id)
{
    return vitals->counts[id] > 0;
}

static struct cell reading_cell(const struct gauge *reading)
{
    return known_if(reading->is_known, bytes_cell(reading->value));
}

static uint64_t allocation_rate(const struct lane_work *work)
{
    return scaled(NS_PER_S, share_of(work->allocated_bytes, range_length(work->range)));
}

static void report_recent(const struct vitals *vitals, struct report *report)
{
    const struct ledger *ledger = &vitals->ledger;
    struct table *caps = report_add_table(report, "recent_caps", "Caps");
    ADD_COLUMNS(caps, {"cap"}, {"from_ns"}, {"to_ns"}, {"running_share"}, {"gc_share"},
                {"allocated_bytes_per_s"});
    uint64_t rate = 0;
    for (guint i = 0; i < ledger->lanes->len; i++) {
        const struct cap_ledger *lane = ledger->lanes->pdata[i];
        const struct lane_work *work = &lane->recent;
        uint64_t length_ns = range_length(work->range);
        uint64_t gc_ns = work->ns[CAP_COLLECTING] + work->ns[CAP_WAITING];
        bool is_known = length_ns > 0;
        rate = add_capped(rate, allocation_rate(work));
        ADD_CELLS(
            caps, id_cell(lane->number), known_if(is_known, moment_cell(work->range.from_ns)),
            known_if(is_known, moment_cell(work->range.to_ns)),
            known_if(is_known && has(vitals, EVL_RUN_THREAD),
                     share_cell(share_of(work->ns[CAP_RUNNING], length_ns))),
            known_if(is_known && has(vitals, EVL_GC_START), share_cell(share_of(gc_ns, length_ns))),
            known_if(is_known && has(vitals, EVL_HEAP_ALLOCATED),
                     bytes_cell(allocation_rate(work))));
    }

    struct table *memory = report_add_record(report, nullptr, nullptr);
    ADD_COLUMNS(memory, {"allocated_bytes_per_s"}, {"heap_bytes"}, {"blocks_bytes"},
                {"live_bytes"});
    ADD_CELLS(memory, known_if(has(vitals, EVL_HEAP_ALLOCATED), bytes_cell(rate)),
              reading_cell(&ledger->sizes[SIZE_HEAP]), reading_cell(&ledger->sizes[SIZE_BLOCKS]),
              reading_cell(&ledger->sizes[SIZE_LIVE]));
}

static void add_length_columns(struct table *table, const char *title)
{
    ADD_COLUMNS(table, {"name", title}, {"count", "Count"}, {"total_ns", "Total"});
    add_percentile_columns(table);
}

static void add_lengths(struct table *table, struct evl_bytes name,
                        const struct distribution *lengths)
{
    ADD_CELLS(table, text_cell(name), count_cell(lengths->count), duration_cell(lengths->total));
    add_percentile_cells(table, lengths);
}

static void report_pauses(const struct vitals *vitals, struct report *report)
{
    struct table *table = report_add_table(report, "pauses", "Pauses");
    add_length_columns(table, "Pauses");
    add_lengths(table, bytes_of("recent"), &vitals->ledger.recent_pauses);
    for (size_t kind = 0; kind < PAUSE_KIND_COUNT; kind++) {
        const struct distribution *pauses = &vitals->ledger.pauses[kind].distribution;
        if (pauses->count == 0)
            continue;
        const char *name = kind == SYNC_PAUSES ? "sync" : report_format(report, "gen %zu", kind);
        add_lengths(table, bytes_of(name), pauses);
    }
    if (!has(vitals, EVL_GC_START))
        table->absent = "none so far";
}

static void report_threads(const struct activity *activity, struct report *report)
{
    const struct model *model = activity_model(activity);
    uint64_t length_ns = range_length(activity->recent);
    struct table *record = report_add_record(report, "recent_threads", nullptr);
    ADD_COLUMNS(record, {"from_ns"}, {"to_ns"}, {"alive"});
    uint64_t alive = 0;
    for (size_t state = 0; model && state < THREAD_STATE_COUNT; state++)
        alive += model->threads_in[state];
    ADD_CELLS(record, moment_cell(activity->recent.from_ns), moment_cell(activity->recent.to_ns),
              known_if(model, count_cell(alive)));

    struct table *table = report_add_table(report, "threads", "Busiest threads");
    ADD_COLUMNS(table, {"thread", "Thread"}, {"running_share", "Running"}, {"running_ns"},
                {"label", "Label", .hide_zeros = true}, {"state", "Last seen"});
    for (guint i = 0; i < activity->recent_busy.items->len; i++) {
        const struct busy_thread *thread = ranking_item(&activity->recent_busy, i);
        bool is_gone = thread->state == THREAD_GONE;
        ADD_CELLS(table, id_cell(thread->id), share_cell(share_of(thread->ranked.score, length_ns)),
                  duration_cell(thread->ranked.score), text_cell(thread->ranked.label),
                  string_cell(is_gone ? "gone" : THREAD_STATES[thread->state].phrase));
    }
    if (!evl_id_set_has(&activity->ledger->scene->outline.ids, EVL_RUN_THREAD))
        record->absent = table->absent = "none so far";
    else if (length_ns == 0)
        record->absent = table->absent = "waiting for the other caps to flush";
}

static int by_total(const void *a, const void *b)
{
    return compare_u64((*(struct span_kind *const *)b)->lengths.distribution.total,
                       (*(struct span_kind *const *)a)->lengths.distribution.total);
}

static void report_spans(struct activity *activity, struct report *report)
{
    struct table *table = report_add_table(report, "spans", "Spans");
    add_length_columns(table, "Span");
    GPtrArray *kinds = activity->spans.table.items;
    size_t count = rank_pointers(kinds, by_total, activity->top, table);
    for (size_t i = 0; i < count; i++) {
        const struct span_kind *kind = kinds->pdata[i];
        add_lengths(table, kind->name, &kind->lengths.distribution);
    }
}

static void report_census(const struct vitals *vitals, struct report *report)
{
    const struct profiles *profiles = &vitals->profiles;
    record_add(report_add_record(report, nullptr, nullptr), "census_ns", nullptr,
               known_if(profiles->census_count > 0, moment_cell(profiles->census_ns)));
    struct table *table = report_add_table(report, "bands", "Heap census");
    ADD_COLUMNS(table, {"size_bytes", "Size"}, {"name", "Band"},
                {"location", "Location", .hide_zeros = true});
    size_t count = min_u64(profiles->latest->len, vitals->options->top);
    for (size_t i = 0; i < count; i++) {
        const struct live_band *live = &g_array_index(profiles->latest, struct live_band, i);
        ADD_CELLS(table, bytes_cell(live->bytes), text_cell(live->band->name),
                  text_cell(band_location(live->band)));
    }
    table->omitted_rows = profiles->latest->len - count;
    if (profiles->census_count == 0)
        table->absent = "none so far";
}

void vitals_report_news(struct vitals *vitals, struct report *report)
{
    profiles_name_bands(&vitals->profiles);
    struct table *counts = report_add_record(report, nullptr, nullptr);
    ADD_COLUMNS(counts, {"events"}, {"late_events"}, {"unmeasured_spans"}, {"damaged_bytes"},
                {"silent_ns"});
    ADD_CELLS(counts, count_cell(vitals->events), count_cell(vitals->late_events),
              count_cell(vitals->activity.unmeasured_spans),
              bytes_cell(vitals->order.scanner->health.damaged_bytes),
              duration_cell((uint64_t)(g_get_monotonic_time() - vitals->last_news_us) * NS_PER_US));
    report_recent(vitals, report);
    report_pauses(vitals, report);
    report_threads(&vitals->activity, report);
    report_spans(&vitals->activity, report);
    report_census(vitals, report);
}
