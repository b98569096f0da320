#include "analysis/ticky_totals.h"

#include "analysis/site_cells.h"
#include "support/units.h"

static void add_counts(struct ticky_counts *sum, struct ticky_counts counts)
{
    sum->entries = add_capped(sum->entries, counts.entries);
    sum->allocated_bytes = add_capped(sum->allocated_bytes, counts.allocated_bytes);
    sum->closure_bytes = add_capped(sum->closure_bytes, counts.closure_bytes);
}

static void on_sample(void *state, const struct ticky_counter *counter, struct ticky_counts counts)
{
    struct ticky_totals *totals = state;
    if (counter->index >= totals->counts->len)
        g_array_set_size(totals->counts, counter->index + 1);
    add_counts(&g_array_index(totals->counts, struct ticky_counts, counter->index), counts);
    add_counts(&totals->all, counts);
}

static void on_heap_sample(void *state, const struct heap_sample *sample)
{
    struct ticky_totals *totals = state;
    if (sample->kind != HEAP_ALLOCATED)
        return;
    totals->knows_heap_allocation = true;
    totals->heap_allocated_bytes = add_capped(totals->heap_allocated_bytes, sample->bytes);
}

struct ticky_totals *ticky_totals_new(struct model *model)
{
    static const struct observer observer = {.heap_sample = on_heap_sample};
    struct ticky_totals *totals = g_new(struct ticky_totals, 1);
    *totals = (struct ticky_totals){
        .model = model,
        .counters = ticky_counters_new(model->range),
        .counts = g_array_new(false, true, sizeof(struct ticky_counts)),
    };
    totals->counters->tell = on_sample;
    totals->counters->state = totals;
    model_observe(model, &observer, totals);
    return totals;
}

void ticky_totals_free(struct ticky_totals *totals)
{
    ticky_counters_free(totals->counters);
    g_array_unref(totals->counts);
    g_free(totals);
}

struct ticky_row {
    const struct ticky_counter *counter;
    struct ticky_counts counts;
    uint64_t rank;
};

static int compare_rows(const void *a, const void *b)
{
    const struct ticky_row *left = a;
    const struct ticky_row *right = b;
    if (left->rank != right->rank)
        return compare_u64(right->rank, left->rank);
    return compare_u64(right->counts.entries, left->counts.entries);
}

static GArray *ranked_rows(const struct ticky_totals *totals, enum ticky_order order)
{
    GArray *rows = g_array_new(false, false, sizeof(struct ticky_row));
    for (guint i = 0; i < totals->counters->all->len; i++) {
        struct ticky_row row = {.counter = totals->counters->all->pdata[i]};
        if (i < totals->counts->len)
            row.counts = g_array_index(totals->counts, struct ticky_counts, i);
        uint64_t ranks[] = {[TICKY_BY_ALLOCATED] = row.counts.allocated_bytes,
                            [TICKY_BY_ENTRIES] = row.counts.entries,
                            [TICKY_BY_CLOSURES] = row.counts.closure_bytes};
        row.rank = ranks[order];
        g_array_append_val(rows, row);
    }
    g_array_sort(rows, compare_rows);
    return rows;
}

static void report_whole(const struct ticky_totals *totals, bool has_samples, struct report *report)
{
    bool knows_heap = totals->knows_heap_allocation;
    struct table *record = report_add_record(report, nullptr, has_samples ? "Ticky" : nullptr);
    record_add(record, "entries", "Entries",
               known_if(has_samples, count_cell(totals->all.entries)));
    record_add(record, "allocated_bytes", "Allocated by counted code",
               known_if(has_samples, bytes_cell(totals->all.allocated_bytes)));
    record_add(record, "heap_allocated_bytes", knows_heap ? "Allocated in all" : nullptr,
               known_if(knows_heap, bytes_cell(totals->heap_allocated_bytes)));
}

static void add_row(struct table *table, const struct ticky_totals *totals, struct ticky_row row,
                    bool has_samples)
{
    const struct ticky_counter *counter = row.counter;
    struct ticky_counts counts = row.counts;
    uint64_t all_bytes = totals->all.allocated_bytes;
    ADD_CELLS(
        table, text_cell(counter->name), known_if(has_samples, count_cell(counts.entries)),
        known_if(has_samples, bytes_cell(counts.allocated_bytes)),
        known_if(all_bytes > 0, share_cell(share_of(counts.allocated_bytes, all_bytes))),
        known_if(counts.entries > 0, real_cell(share_of(counts.allocated_bytes, counts.entries))),
        known_if(has_samples, bytes_cell(counts.closure_bytes)),
        known_if(counter->is_defined, count_cell(counter->arity)), text_cell(counter->arguments),
        text_cell(counter->free_variables));
    add_site_cells(table, counter->site);
}

void ticky_report(const struct ticky_totals *totals, enum ticky_order order, size_t rows,
                  struct report *report)
{
    bool has_samples = model_has(totals->model, EVL_TICKY_COUNTER_SAMPLE);
    report_whole(totals, has_samples, report);
    struct table *table = report_add_table(report, "counters", "Ticky counters");
    ADD_COLUMNS(table, {"counter", "Counter"}, {"entries", "Entries"},
                {"allocated_bytes", "Allocated"}, {"allocated_share", "Share"},
                {"allocated_per_entry_bytes", "B/entry"}, {"closure_bytes", "Closures", true},
                {"arity"}, {"arguments", "Args", true}, {"free_variables", "Free", true});
    add_site_columns(table);
    if (!evl_id_set_has_class(&totals->model->outline.ids, EVL_CLASS_TICKY))
        table->absent = report_not_recorded(report, EVL_CLASS_TICKY);
    else if (!has_samples)
        report_add_note(report, "The log defines counters but has no sample of them, so their "
                                "counts are not recorded. A longer run may have some.");

    struct table *sources = add_source_table(report, "Counter");
    g_autoptr(GArray) ranked = ranked_rows(totals, order);
    for (size_t i = 0; i < min_u64(rows, ranked->len); i++) {
        struct ticky_row row = g_array_index(ranked, struct ticky_row, i);
        add_row(table, totals, row, has_samples);
        add_source_row(sources, row.counter->name, row.counter->site);
    }
    table->omitted_rows = sub_capped(ranked->len, rows);

    size_t undefined = 0;
    for (guint i = 0; i < ranked->len; i++)
        undefined += !g_array_index(ranked, struct ticky_row, i).counter->is_defined;
    if (undefined > 0)
        report_add_note(report,
                        "The log does not define %s of the counters, which keep their addresses. "
                        "Definitions are written when the program exits.",
                        format_count(undefined).text);
}
