/* The non-moving collector's phases, and its last census. */
#include "analysis/analysis.h"
#include "analysis/distribution.h"
#include "support/units.h"

enum phase : uint8_t { MARK, SYNC, SWEEP, PHASE_COUNT };

struct census_row {
    uint64_t time_ns;
    struct evl_nonmoving_heap_census census;
    uint64_t most_live;
};

struct nonmoving {
    const struct model *model;
    struct {
        bool is_open;
        uint64_t start_ns;
        struct distribution lengths;
    } phases[PHASE_COUNT];
    uint64_t marked;
    GHashTable *sizes; /* struct census_row, by block size */
};

static void begin_phase(struct nonmoving *nonmoving, enum phase phase)
{
    nonmoving->phases[phase].is_open = model_in_range(nonmoving->model);
    nonmoving->phases[phase].start_ns = nonmoving->model->now_ns;
}

static bool end_phase(struct nonmoving *nonmoving, enum phase phase)
{
    bool was_open = nonmoving->phases[phase].is_open;
    if (was_open)
        distribution_add(&nonmoving->phases[phase].lengths,
                         nonmoving->model->now_ns - nonmoving->phases[phase].start_ns);
    nonmoving->phases[phase].is_open = false;
    return was_open;
}

static void on_census(struct nonmoving *nonmoving, const struct evl_event *event)
{
    struct evl_nonmoving_heap_census census = evl_decode_nonmoving_heap_census(event);
    struct census_row *row = g_hash_table_lookup(nonmoving->sizes, id_key(census.block_size));
    if (!row) {
        row = g_new0(struct census_row, 1);
        g_hash_table_insert(nonmoving->sizes, id_key(census.block_size), row);
    }
    *row = (struct census_row){event->time_ns, census, max_u64(row->most_live, census.live)};
}

static void on_event(void *state, const struct evl_event *event)
{
    struct nonmoving *nonmoving = state;
    switch (event->id) {
    case EVL_CONC_MARK_BEGIN:
        begin_phase(nonmoving, MARK);
        break;
    case EVL_CONC_MARK_END:
        if (end_phase(nonmoving, MARK))
            nonmoving->marked += evl_decode_conc_mark_end(event).marked;
        break;
    case EVL_CONC_SWEEP_BEGIN:
        begin_phase(nonmoving, SWEEP);
        break;
    case EVL_CONC_SWEEP_END:
        end_phase(nonmoving, SWEEP);
        break;
    default:
        if (model_in_range(nonmoving->model))
            on_census(nonmoving, event);
    }
}

static void on_sync_pause(void *state, struct range pause)
{
    distribution_add(&((struct nonmoving *)state)->phases[SYNC].lengths, range_length(pause));
}

static void *start(struct model *model, const struct analysis_options *)
{
    static const enum evl_id ids[] = {EVL_CONC_MARK_BEGIN, EVL_CONC_MARK_END, EVL_CONC_SWEEP_BEGIN,
                                      EVL_CONC_SWEEP_END, EVL_NONMOVING_HEAP_CENSUS};
    static const struct observer observer = {
        .event = on_event,
        .event_ids = ids,
        .event_id_count = COUNT_OF(ids),
        .sync_pause = on_sync_pause,
    };
    struct nonmoving *nonmoving = g_new0(struct nonmoving, 1);
    nonmoving->model = model;
    nonmoving->sizes = id_table_new(g_free);
    model->reads_to_end |= model_has(model, EVL_CONC_MARK_BEGIN);
    model_observe(model, &observer, nonmoving);
    return nonmoving;
}

static void free_nonmoving(void *state)
{
    struct nonmoving *nonmoving = state;
    for (size_t i = 0; i < PHASE_COUNT; i++)
        distribution_free(&nonmoving->phases[i].lengths);
    g_hash_table_unref(nonmoving->sizes);
    g_free(nonmoving);
}

static struct table *report_phases(const struct nonmoving *nonmoving, struct report *report)
{
    static const char *const names[PHASE_COUNT] = {"mark", "sync", "sweep"};
    struct table *table = report_add_table(report, "nonmoving_phases", "Non-moving collector");
    table->note = "Only sync stops the program, and some of the marking happens inside it.";
    ADD_COLUMNS(table, {"phase", "Phase"}, {"count", "Count"}, {"total_ns", "Total"});
    add_percentile_columns(table);
    ADD_COLUMNS(table, {"marked_objects", "Objects marked"});
    for (enum phase phase = 0; phase < PHASE_COUNT; phase++) {
        const struct distribution *lengths = &nonmoving->phases[phase].lengths;
        ADD_CELLS(table, string_cell(names[phase]), count_cell(lengths->count),
                  duration_cell(lengths->total));
        add_percentile_cells(table, lengths);
        ADD_CELLS(table, known_if(phase == MARK, count_cell(nonmoving->marked)));
    }
    return table;
}

static int by_block_size(const void *a, const void *b)
{
    return compare_u64(((const struct census_row *)a)->census.block_size,
                       ((const struct census_row *)b)->census.block_size);
}

static struct table *report_census(const struct nonmoving *nonmoving, struct report *report)
{
    struct table *table = report_add_table(report, "nonmoving_census", "Last non-moving census");
    ADD_COLUMNS(table, {"time_ns"}, {"block_bytes", "Block"},
                {"active_segments", "Active segments"}, {"filled_segments", "Filled segments"},
                {"live_blocks", "Live blocks"}, {"live_bytes", "Live"},
                {"max_live_bytes", "Most live"});
    GList *rows = g_list_sort(g_hash_table_get_values(nonmoving->sizes), by_block_size);
    for (const GList *item = rows; item; item = item->next) {
        const struct census_row *row = item->data;
        const struct evl_nonmoving_heap_census *census = &row->census;
        ADD_CELLS(table, moment_cell(row->time_ns), bytes_cell(census->block_size),
                  count_cell(census->active), count_cell(census->filled), count_cell(census->live),
                  bytes_cell(scaled(census->block_size, census->live)),
                  bytes_cell(scaled(census->block_size, (double)row->most_live)));
    }
    g_list_free(rows);
    return table;
}

static void report_nonmoving(void *state, struct report *report)
{
    const struct nonmoving *nonmoving = state;
    struct table *phases = report_phases(nonmoving, report);
    struct table *census = report_census(nonmoving, report);
    if (!model_has(nonmoving->model, EVL_NONMOVING_HEAP_CENSUS))
        report_not_recorded_in(&census, 1, EVL_CLASS_NONMOVING_CENSUS);
    if (!evl_id_set_has_class(&nonmoving->model->outline.ids, EVL_CLASS_NONMOVING)) {
        /* Most programs do not use this collector, so the text does not mention it. */
        report_not_recorded_in(&phases, 1, EVL_CLASS_NONMOVING);
        phases->title = nullptr;
        census->title = census->absent ? nullptr : census->title;
    }
}

const struct analysis NONMOVING_ANALYSIS = {start, report_nonmoving, free_nonmoving};
