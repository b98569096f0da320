#include "viewer/panels.h"

#include "analysis/inventory.h"
#include "analysis/run.h"
#include "log/passes.h"
#include "select/analyses.h"
#include "viewer/profile_panels.h"
#include "viewer/tables.h"

/* How many rows of a ranking count as evidence. */
static constexpr size_t EVIDENCE_ROWS = 10;

static constexpr size_t MOST_MARKERS = 2000;

static void note_evidence(const struct report *report, GArray *evidence)
{
    static const struct {
        const char *table, *start, *end, *length;
    } kinds[] = {
        {"findings", "from_ns", .end = "to_ns"},
        {"longest", "time_ns", .length = "pause_ns"},
        {"slowest", "time_ns", .length = "duration_ns"},
    };
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        const struct table *table = report_table(report, kinds[i].table);
        for (size_t row = 0; table && row < MIN(table_row_count(table), EVIDENCE_ROWS); row++) {
            struct range range = {table_cell(table, row, kinds[i].start).integer};
            range.to_ns =
                kinds[i].end
                    ? table_cell(table, row, kinds[i].end).integer
                    : add_capped(range.from_ns, table_cell(table, row, kinds[i].length).integer);
            g_array_append_val(evidence, range);
        }
    }
}

static GBytes *run_panel(const struct panel_request *request, const struct analysis *const *list,
                         bool reads_from_start)
{
    struct reading *reading = request->reading;
    struct analysis_options options = {
        .top = PANEL_ROWS,
        .wants_examples = true,
        .health = &reading->log.scanner.health,
        .prefixes = reading->trace->options.prefixes,
    };
    struct model *model = log_new_model(&reading->log, request->range);
    struct analyses analyses = analyses_start(model, &options, list);
    if (reads_from_start)
        log_run_model_from(&reading->log, model, nullptr);
    else
        reading_run(reading, model, true);
    struct report *report = analyses_report(&analyses, &reading->log);
    if (request->evidence)
        note_evidence(report, request->evidence);
    GBytes *tables = finish_panel(report);
    analyses_free(&analyses);
    model_free(model);
    return tables;
}

static GBytes *findings_panel(const struct panel_request *request)
{
    const struct trace *trace = request->reading->trace;
    if (request->range.from_ns == 0 && request->range.to_ns == UINT64_MAX && !request->evidence)
        return g_bytes_ref(trace->findings);
    /* Only the start of the log says what a heap profile's bands are. */
    bool has_profile = evl_id_set_has_class(&trace->log->index.ids, EVL_CLASS_HEAP_PROFILE);
    return run_panel(request, ANALYSES(&DIAGNOSIS_ANALYSIS), has_profile);
}

struct tally {
    struct model *model;
    struct totals totals;
    struct accounting accounting;
};

static struct tally *tally_of(struct reading *reading, struct range range)
{
    struct tally *tally = g_new(struct tally, 1);
    tally->model = log_new_model(&reading->log, range);
    totals_start(&tally->totals, tally->model);
    accounting_start(&tally->accounting, tally->model);
    /* These figures need no thread that is not running. */
    reading_run(reading, tally->model, false);
    return tally;
}

static void tally_free(struct tally *tally)
{
    accounting_free(&tally->accounting);
    model_free(tally->model);
    g_free(tally);
}

static void add_head(struct tally *tally, struct reading *reading, struct range range)
{
    struct tally *head = tally_of(reading, range);
    totals_add(&tally->totals, &head->totals);
    for (guint i = 0; i < head->model->caps->len; i++) {
        const struct cap *early = head->model->caps->pdata[i];
        const struct cap *cap = model_cap(tally->model, early->number);
        if (cap)
            accounting_add(&tally->accounting, cap, accounting_of_cap(&head->accounting, early));
    }
    tally_free(head);
}

/* The end of the range is read, and the stages before it and the start of the range are added. */
static GBytes *summary_panel(const struct panel_request *request)
{
    struct reading *reading = request->reading;
    struct range range = request->range;
    struct range middle = stages_within(reading->trace->stages, range);
    struct tally *tally = tally_of(reading, (struct range){middle.to_ns, range.to_ns});
    stages_add(reading->trace->stages, middle, &tally->totals, &tally->accounting);
    if (middle.from_ns > range.from_ns)
        add_head(tally, reading, (struct range){range.from_ns, middle.from_ns});
    tally->model->range = range;

    struct report *report = report_new();
    run_report(tally->model, report);
    accounting_report_totals(&tally->accounting, report);
    totals_report(&tally->totals, report);
    GBytes *tables = finish_panel(report);
    tally_free(tally);
    return tables;
}

static GBytes *gc_panel(const struct panel_request *request)
{
    return run_panel(request, ANALYSES(&PAUSES_ANALYSIS, &NONMOVING_ANALYSIS), false);
}

static GBytes *threads_panel(const struct panel_request *request)
{
    return run_panel(request, ANALYSES(&THREADS_ANALYSIS, &WAITS_ANALYSIS), false);
}

static GBytes *spans_panel(const struct panel_request *request)
{
    return run_panel(request, ANALYSES(&SPANS_ANALYSIS), false);
}

static GBytes *sparks_panel(const struct panel_request *request)
{
    return run_panel(request, ANALYSES(&SPARKS_ANALYSIS), false);
}

static GBytes *process_panel(const struct panel_request *request)
{
    struct log *log = &request->reading->log;
    struct inventory *inventory =
        inventory_new(request->reading->trace->options.includes_environment);
    struct pass pass = pass_begin(log, evl_select_all());
    for (const struct evl_batch *batch; (batch = pass_next_batch(&pass));) {
        for (size_t first = 0, end = 0; first < batch->count; first = end) {
            while (end < batch->count && batch->events[end].cap == batch->events[first].cap)
                end++;
            inventory_feed(inventory, &batch->events[first], end - first);
        }
    }
    pass_end(&pass);
    struct report *report = report_new();
    inventory_report(inventory, &log->scanner.health, log->source.compression, report);
    GBytes *tables = finish_panel(report);
    inventory_free(inventory);
    return tables;
}

static void add_marker(void *state, const struct evl_event *event)
{
    struct table *table = state;
    if (table_row_count(table) < MOST_MARKERS)
        ADD_CELLS(table, moment_cell(event->time_ns),
                  text_cell(evl_decode_user_marker(event).text));
    else
        table->omitted_rows++;
}

static GBytes *markers_panel(const struct panel_request *request)
{
    static const enum evl_id ids[] = {EVL_USER_MARKER};
    static const struct observer observer = {
        .event = add_marker, .event_ids = ids, .event_id_count = COUNT_OF(ids)};
    struct report *report = report_new();
    struct table *table = report_add_table(report, "markers", "Markers");
    ADD_COLUMNS(table, {"time_ns", "At"}, {"text", "Marker"});
    log_run_observer(&request->reading->log, request->range, &observer, table);
    return finish_panel(report);
}

const struct panel PANELS[] = {
    {"findings", findings_panel},
    {"summary", summary_panel},
    {"gc", gc_panel},
    {"threads", threads_panel},
    {"spans", spans_panel},
    {"sparks", sparks_panel},
    {"heap", heap_panel},
    {"bands", bands_panel},
    {"hotspots", hotspots_panel},
    {"ticky", ticky_panel},
    {"process", process_panel},
    {"markers", markers_panel},
    {},
};

const struct panel *panel_named(const char *name)
{
    for (const struct panel *panel = PANELS; panel->name; panel++) {
        if (g_strcmp0(panel->name, name) == 0)
            return panel;
    }
    return nullptr;
}
