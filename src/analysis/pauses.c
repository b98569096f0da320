/* Collections as the program feels them: from the request to the end. */
#include "analysis/analysis.h"
#include "analysis/distribution.h"
#include "analysis/histogram.h"
#include "analysis/ranking.h"
#include "analysis/totals.h"
#include "analysis/utilisation.h"
#include "support/units.h"

struct pause_kind {
    struct distribution pauses;
    uint64_t wait_ns;
    struct work_balance balance;
};

struct long_pause {
    struct ranked ranked; /* its length, and the label of the last thread to stop */
    struct collection collection;
};

struct pauses {
    const struct model *model;
    struct pause_kind generations[MAX_GENERATIONS];
    struct pause_kind syncs, all;
    struct histogram lengths;
    struct ranking longest;
    struct utilisation utilisation;
};

static void add_collection(struct pause_kind *kind, const struct collection *collection)
{
    distribution_add(&kind->pauses, collection->end_ns - collection->request_ns);
    kind->wait_ns = add_capped(kind->wait_ns, collection->start_ns - collection->request_ns);
    work_balance_add(&kind->balance, collection);
}

static void on_collection(void *state, const struct collection *collection)
{
    struct pauses *pauses = state;
    struct range pause = {collection->request_ns, collection->end_ns};
    add_collection(&pauses->all, collection);
    if (collection->has_stats)
        add_collection(&pauses->generations[min_u64(collection->stats.gen, MAX_GENERATIONS - 1)],
                       collection);
    histogram_add(&pauses->lengths, range_length(pause));
    utilisation_add_pause(&pauses->utilisation, pause);
    if (ranking_wants(&pauses->longest, range_length(pause)))
        ranking_add(&pauses->longest,
                    &(struct long_pause){{range_length(pause), collection->last_thread_label},
                                         *collection});
}

static void on_sync_pause(void *state, struct range pause)
{
    struct pauses *pauses = state;
    distribution_add(&pauses->syncs.pauses, range_length(pause));
    distribution_add(&pauses->all.pauses, range_length(pause));
    histogram_add(&pauses->lengths, range_length(pause));
    utilisation_add_pause(&pauses->utilisation, pause);
}

static void *start(struct model *model, const struct analysis_options *options)
{
    static const struct observer observer = {.collection = on_collection,
                                             .sync_pause = on_sync_pause};
    struct pauses *pauses = g_new0(struct pauses, 1);
    pauses->model = model;
    pauses->longest = ranking_new(sizeof(struct long_pause), top_instances(options));
    pauses->utilisation = utilisation_new(model_span(model));
    model_observe(model, &observer, pauses);
    return pauses;
}

static void free_pauses(void *state)
{
    struct pauses *pauses = state;
    for (size_t i = 0; i < MAX_GENERATIONS; i++)
        distribution_free(&pauses->generations[i].pauses);
    distribution_free(&pauses->syncs.pauses);
    distribution_free(&pauses->all.pauses);
    ranking_free(&pauses->longest);
    utilisation_free(&pauses->utilisation);
    g_free(pauses);
}

static void add_kind(struct table *table, const struct pauses *pauses, const char *name,
                     const struct pause_kind *kind)
{
    uint64_t elapsed_ns = range_length(model_span(pauses->model));
    ADD_CELLS(table, string_cell(name), count_cell(kind->pauses.count),
              duration_cell(kind->pauses.total),
              share_cell(share_of(kind->pauses.total, elapsed_ns)),
              known_if(kind != &pauses->syncs, duration_cell(kind->wait_ns)));
    add_percentile_cells(table, &kind->pauses);
    ADD_CELLS(table, work_balance_cell(&kind->balance));
}

static struct table *report_kinds(const struct pauses *pauses, struct report *report)
{
    struct table *table = report_add_table(report, "pauses", "Pauses, from request to end");
    table->note = "Wait is the part before the collection could start, while other caps stopped.";
    ADD_COLUMNS(table, {"generation", "Gen"}, {"count", "Count"}, {"total_ns", "Total"},
                {"share", "Of run"}, {"wait_ns", "Wait"});
    add_percentile_columns(table);
    ADD_COLUMNS(table, {"work_balance", "Work balance", .hide_zeros = true});
    for (size_t i = 0; i < MAX_GENERATIONS; i++) {
        if (pauses->generations[i].pauses.count > 0)
            add_kind(table, pauses, report_format(report, "%zu", i), &pauses->generations[i]);
    }
    if (pauses->syncs.pauses.count > 0)
        add_kind(table, pauses, "sync", &pauses->syncs);
    add_kind(table, pauses, "all", &pauses->all);
    return table;
}

static struct table *report_longest(struct pauses *pauses, struct report *report)
{
    struct table *table = report_add_table(report, "longest", "Longest collections");
    ADD_COLUMNS(table, {"time_ns", "At"}, {"pause_ns", "Pause"}, {"wait_ns", "Wait"},
                {"generation", "Gen"}, {"copied_bytes", "Copied"}, {"cap", "Led by cap"},
                {"parallel"}, {"last_thread", "Last to stop", .hide_zeros = true},
                {"last_thread_label", "Label", .hide_zeros = true});
    size_t count = ranking_sort(&pauses->longest);
    for (size_t i = 0; i < count; i++) {
        const struct long_pause *pause = ranking_item(&pauses->longest, i);
        const struct collection *collection = &pause->collection;
        ADD_CELLS(table, moment_cell(collection->request_ns), duration_cell(pause->ranked.score),
                  duration_cell(collection->start_ns - collection->request_ns),
                  known_if(collection->has_stats, id_cell(collection->stats.gen)),
                  known_if(collection->has_stats, bytes_cell(collection->stats.copied)),
                  id_cell(collection->leader->number), flag_cell(collection->is_parallel),
                  known_if(collection->last_cap, id_cell(collection->last_thread)),
                  text_cell(pause->ranked.label));
    }
    table->omitted_rows = pauses->longest.offered - count;
    return table;
}

static struct table *report_lengths(const struct pauses *pauses, struct report *report)
{
    struct table *table = report_add_table(report, "lengths", "Pauses by length");
    histogram_report(&pauses->lengths, table);
    return table;
}

static void report_pauses(void *state, struct report *report)
{
    struct pauses *pauses = state;
    struct table *tables[4];
    tables[0] = report_kinds(pauses, report);
    tables[1] = report_lengths(pauses, report);
    tables[2] = report_longest(pauses, report);
    tables[3] = utilisation_report(&pauses->utilisation, report);
    if (!model_has(pauses->model, EVL_GC_START))
        report_not_recorded_in(tables, COUNT_OF(tables), EVL_CLASS_GC);
}

const struct analysis PAUSES_ANALYSIS = {start, report_pauses, free_pauses};
