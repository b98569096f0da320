#include "live/metrics.h"

#include "analysis/heap_profile.h"
#include "analysis/thread_names.h"
#include "http/server.h"
#include "live/exposition.h"
#include "support/units.h"

#include <inttypes.h>
#include <stdio.h>

static constexpr uint64_t MEGABLOCK_SIZE = MIB;

struct metrics {
    struct http_server *server;
    struct exposition exposition;
    uint64_t run;
    GMutex lock;
    GBytes *page;
};

static struct figure plain_number(uint64_t number)
{
    struct figure figure;
    snprintf(figure.text, sizeof figure.text, "%" PRIu64, number);
    return figure;
}

/* A state's name is its key in the JSON, without the unit. */
static struct label state_label(const struct column *column)
{
    return (struct label){"state",
                          {(const uint8_t *)column->key, strlen(column->key) - strlen("_ns")}};
}

static void expose_one(struct exposition *page, enum metric_type type, const char *name,
                       const char *help, uint64_t value)
{
    expose_family(page, type, name, help);
    expose(page, LABELS(), value);
}

static void expose_counts(struct exposition *page, const char *label, const struct roll *roll)
{
    for (guint i = 0; i < roll->table.items->len; i++) {
        const struct named_count *item = roll->table.items->pdata[i];
        expose(page, LABELS({label, item->name}), item->count);
    }
}

static void expose_up(struct exposition *page, bool is_up, uint64_t run)
{
    expose_one(page, METRIC_GAUGE, "evlog_source_up", "Whether a run is being watched.", is_up);
    /* The exposition adds up the runs. */
    expose_one(page, METRIC_COUNTER, "evlog_runs_total", "Runs and connections seen.", run > 0);
}

static void expose_log(struct exposition *page, const struct vitals *vitals,
                       const struct model *model)
{
    expose_family(page, METRIC_COUNTER, "evlog_events_total", "Events read, by type.");
    for (unsigned id = 0; id < EVL_ID_COUNT; id++) {
        const struct evl_schema *schema = evl_schema_of(id);
        if (vitals->counts[id] > 0)
            expose(page, LABELS({"type", bytes_of(schema ? schema->name : "unknown")}),
                   vitals->counts[id]);
    }
    expose_one(page, METRIC_COUNTER, "evlog_late_events_total",
               "Events that came too late to be put in time order.", vitals->late_events);
    expose_one(page, METRIC_COUNTER, "evlog_unmeasured_spans_total",
               "Spans left out of the histogram because of late events.",
               vitals->activity.unmeasured_spans);
    expose_one(page, METRIC_COUNTER, "evlog_damaged_bytes_total", "Bytes that had to be skipped.",
               vitals->order.scanner->health.damaged_bytes);
    expose_one(page, METRIC_GAUGE, "ghc_clock_seconds", "The time of the latest event.",
               model->outline.span.to_ns);

    const struct process *process =
        model->processes->len > 0 ? model->processes->pdata[0] : nullptr;
    if (process && process->runtime.data) {
        struct evl_bytes arguments = process->arguments;
        struct evl_bytes program = {};
        evl_next_string(&arguments, &program);
        expose_family(page, METRIC_GAUGE, "ghc_info", "The program and its runtime.");
        expose(page, LABELS({"program", program}, {"runtime", process->runtime}), 1);
    }
    expose_family(page, METRIC_COUNTER, "ghc_markers_total",
                  "Markers, by their text with each number as #.");
    expose_counts(page, "marker", &vitals->markers);
}

/* `time` is that table of the summary, which knows the states that the log records. */
static void expose_caps(struct exposition *page, const struct vitals *vitals,
                        const struct model *model, const struct table *time)
{
    const GPtrArray *lanes = vitals->ledger.lanes;
    expose_family(page, METRIC_COUNTER, "ghc_cap_seconds_total", "Each cap's time, by state.");
    for (guint i = 0; i < lanes->len; i++) {
        const struct cap_ledger *lane = lanes->pdata[i];
        struct figure cap = plain_number(lane->number);
        struct cap_times times = vitals_cap_times(vitals, lane);
        for (enum cap_state state = 0; state < CAP_STATE_COUNT; state++) {
            if (!table_cell(time, 0, CAP_STATE_COLUMNS[state].key).is_missing)
                expose(page,
                       LABELS({"cap", bytes_of(cap.text)}, state_label(&CAP_STATE_COLUMNS[state])),
                       times.ns[state]);
        }
    }
    expose_family(page, METRIC_COUNTER, "ghc_allocated_bytes_total", "Allocation, by cap.");
    for (guint i = 0; i < lanes->len && model_has(model, EVL_HEAP_ALLOCATED); i++) {
        const struct cap_ledger *lane = lanes->pdata[i];
        struct figure cap = plain_number(lane->number);
        expose(page, LABELS({"cap", bytes_of(cap.text)}), lane_allocated_bytes(lane, model));
    }
}

static void expose_memory(struct exposition *page, const struct ledger *ledger)
{
    const struct {
        const struct gauge *reading;
        uint64_t unit;
        const char *name, *help;
    } gauges[] = {
        {&ledger->sizes[SIZE_HEAP], 1, "ghc_heap_size_bytes", "The heap, in whole megablocks."},
        {&ledger->sizes[SIZE_BLOCKS], 1, "ghc_heap_blocks_bytes", "The heap's blocks in use."},
        {&ledger->sizes[SIZE_LIVE], 1, "ghc_heap_live_bytes", "Live data at the last major GC."},
        {&ledger->megablocks[MEGABLOCKS_CURRENT], MEGABLOCK_SIZE, "ghc_memory_current_bytes",
         "Memory held from the system at the last major GC."},
        {&ledger->megablocks[MEGABLOCKS_NEEDED], MEGABLOCK_SIZE, "ghc_memory_needed_bytes",
         "Memory that the last major GC wanted to keep."},
        {&ledger->megablocks[MEGABLOCKS_RETURNED], MEGABLOCK_SIZE, "ghc_memory_returned_bytes",
         "Memory that the last major GC gave back."},
    };
    for (size_t i = 0; i < COUNT_OF(gauges); i++) {
        if (gauges[i].reading->is_known)
            expose_one(page, METRIC_GAUGE, gauges[i].name, gauges[i].help,
                       gauges[i].reading->value * gauges[i].unit);
    }
}

static void expose_collections(struct exposition *page, const struct ledger *ledger,
                               const struct model *model)
{
    g_autofree struct totals *totals = g_new(struct totals, 1);
    ledger_totals(ledger, model, totals);
    expose_family(page, METRIC_HISTOGRAM, "ghc_gc_pause_seconds", "Pauses, from request to end.");
    for (size_t kind = 0; kind < PAUSE_KIND_COUNT; kind++) {
        struct figure name = kind == SYNC_PAUSES ? (struct figure){"sync"} : plain_number(kind);
        if (ledger->pauses[kind].distribution.count > 0)
            expose_lengths(page, (struct label){"generation", bytes_of(name.text)},
                           &ledger->pauses[kind]);
    }
    expose_family(page, METRIC_COUNTER, "ghc_gc_copied_bytes_total", "Copying, by generation.");
    for (size_t generation = 0; generation < totals->generation_count; generation++) {
        struct figure name = plain_number(generation);
        expose(page, LABELS({"generation", bytes_of(name.text)}),
               totals->generations[generation].copied_bytes);
    }

    const struct evl_spark_counters *sparks = &totals->sparks;
    const struct named_count fates[] = {
        {bytes_of("converted"), sparks->converted},
        {bytes_of("overflowed"), sparks->overflowed},
        {bytes_of("dud"), sparks->dud},
        {bytes_of("gcd"), sparks->gcd},
        {bytes_of("fizzled"), sparks->fizzled},
    };
    expose_family(page, METRIC_COUNTER, "ghc_sparks_total", "Sparks, by their fate.");
    for (size_t i = 0; i < COUNT_OF(fates) && model_has(model, EVL_SPARK_COUNTERS); i++)
        expose(page, LABELS({"fate", fates[i].name}), fates[i].count);
}

static void expose_activity(struct exposition *page, const struct activity *activity)
{
    const struct model *model = activity_model(activity);
    expose_family(page, METRIC_GAUGE, "ghc_threads", "Live threads, by state.");
    for (size_t state = 0; model && model_has(model, EVL_RUN_THREAD) && state < THREAD_STATE_COUNT;
         state++) {
        if (state != THREAD_IN_GC)
            expose(page, LABELS(state_label(&THREAD_STATES[state].column)),
                   model->threads_in[state]);
    }
    expose_family(page, METRIC_COUNTER, "ghc_thread_seconds_total",
                  "Threads' time by state, and by label with each number as #.");
    for (guint i = 0; i < activity->groups.table.items->len; i++) {
        const struct thread_group *group = activity->groups.table.items->pdata[i];
        for (size_t state = 0; state < THREAD_STATE_COUNT; state++) {
            if (group->times.ns[state] > 0)
                expose(page,
                       LABELS({"group", group->name}, state_label(&THREAD_STATES[state].column)),
                       group->times.ns[state]);
        }
    }
    expose_family(page, METRIC_HISTOGRAM, "ghc_span_seconds", "The program's own spans.");
    for (guint i = 0; i < activity->spans.table.items->len; i++) {
        const struct span_kind *kind = activity->spans.table.items->pdata[i];
        expose_lengths(page, (struct label){"span", kind->name}, &kind->lengths);
    }
}

static void expose_census(struct exposition *page, const struct profiles *profiles, size_t most)
{
    static const struct site no_site = {};
    if (profiles->census_count == 0)
        return;
    expose_one(page, METRIC_COUNTER, "ghc_heap_censuses_total", "Heap censuses.",
               profiles->census_count);
    expose_family(page, METRIC_GAUGE, "ghc_heap_census_bytes",
                  "The largest bands of the last census.");
    uint64_t other_bytes = 0;
    for (guint i = 0; i < profiles->latest->len; i++) {
        const struct live_band *live = &g_array_index(profiles->latest, struct live_band, i);
        const struct evl_bytes *fields = (live->band->site ? live->band->site : &no_site)->fields;
        if (i >= most)
            other_bytes = add_capped(other_bytes, live->bytes);
        else
            expose(page,
                   LABELS({"band", live->band->name}, {"closure_type", fields[SITE_CLOSURE_TYPE]},
                          {"type", fields[SITE_TYPE]}, {"binding", fields[SITE_BINDING]},
                          {"module", fields[SITE_MODULE]}, {"location", fields[SITE_LOCATION]}),
                   live->bytes);
    }
    if (other_bytes > 0)
        expose(page, LABELS({"band", bytes_of(OTHER_NAME)}), other_bytes);
}

static void expose_ticks(struct exposition *page, const struct profiles *profiles)
{
    expose_family(page, METRIC_COUNTER, "ghc_profile_samples_total",
                  "Samples of the time profile, by their innermost cost centre or frame.");
    expose_counts(page, "site", &profiles->places);
    expose_family(page, METRIC_COUNTER, "ghc_cap_profile_samples_total",
                  "Samples of the time profile, by cap.");
    expose_counts(page, "cap", &profiles->caps);
}

static void expose_findings(struct exposition *page, const struct table *findings)
{
    expose_family(page, METRIC_GAUGE, "ghc_finding", "The findings of the last period.");
    for (size_t row = 0; row < table_row_count(findings); row++)
        expose(page, LABELS({"cause", table_cell(findings, row, "cause").text}), 1);
}

static void publish(struct metrics *metrics)
{
    GBytes *page = exposition_take_page(&metrics->exposition);
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&metrics->lock);
    g_bytes_unref(metrics->page);
    metrics->page = page;
}

void metrics_publish(struct metrics *metrics, const struct vitals *vitals,
                     const struct report *report, uint64_t run)
{
    struct exposition *page = &metrics->exposition;
    if (run != metrics->run)
        exposition_restart(page);
    metrics->run = run;
    struct model *model = vitals_new_model(vitals);
    expose_up(page, !vitals->is_finished, run);
    expose_log(page, vitals, model);
    expose_caps(page, vitals, model, report_table(report, "time"));
    expose_memory(page, &vitals->ledger);
    expose_collections(page, &vitals->ledger, model);
    expose_activity(page, &vitals->activity);
    expose_census(page, &vitals->profiles, vitals->options->most_names);
    expose_ticks(page, &vitals->profiles);
    expose_findings(page, report_table(report, "findings"));
    model_free(model);
    publish(metrics);
}

static void answer(void *state, const struct http_request *request, struct http_reply *reply)
{
    struct metrics *metrics = state;
    if (strcmp(request->path, "/metrics") != 0) {
        reply->status = HTTP_NOT_FOUND;
        put_string(&reply->body, "The metrics are at /metrics.\n");
        return;
    }
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&metrics->lock);
    struct evl_bytes page;
    page.data = g_bytes_get_data(metrics->page, &page.size);
    reply->content_type = "text/plain; version=0.0.4; charset=utf-8";
    put_bytes(&reply->body, page);
}

struct metrics *metrics_serve(const char *address, uint16_t port)
{
    struct metrics *metrics = g_new0(struct metrics, 1);
    metrics->exposition = exposition_new();
    g_mutex_init(&metrics->lock);
    expose_up(&metrics->exposition, false, 0);
    publish(metrics);
    metrics->server = http_serve(address, port, answer, metrics);
    return metrics;
}

void metrics_stop(struct metrics *metrics)
{
    http_stop(metrics->server);
    exposition_free(&metrics->exposition);
    g_bytes_unref(metrics->page);
    g_mutex_clear(&metrics->lock);
    g_free(metrics);
}

const char *metrics_origin(const struct metrics *metrics)
{
    return http_origin(metrics->server);
}
