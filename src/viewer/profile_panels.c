#include "viewer/profile_panels.h"

#include "analysis/heap_chart.h"
#include "analysis/heap_report.h"
#include "analysis/hotspots_report.h"
#include "log/passes.h"
#include "select/censuses.h"
#include "select/ticks.h"
#include "select/ticky.h"
#include "viewer/tables.h"

#include <math.h>

/* The page has this many colours for bands, and a grey for the rest. */
static constexpr size_t CHART_BANDS = 12;
static constexpr size_t FLAME_NODES = 5000;

/* The page draws a sparkline from a digit for each level. */
static const char *level_digit(double share)
{
    static const char *const digits[] = {"0", "1", "2", "3", "4", "5", "6", "7", "8", "9"};
    constexpr double highest = 9;
    return digits[(size_t)ceil(CLAMP(share, 0, 1) * highest)];
}

static const struct heap_layout LAYOUT = {.rows = PANEL_ROWS, .draw_level = level_digit};

static struct heap_profile *profile_of(struct log *log, struct censuses *censuses,
                                       struct census_extent extent)
{
    struct heap_profile *profile = read_heap_profile(log, censuses, extent);
    choose_bands(log, profile, extent, (struct band_choice){});
    bands_sort(profile->bands, ORDER_SIZE, false);
    return profile;
}

static GBytes *sizes_panel(struct log *log, struct range range, struct censuses *censuses)
{
    struct model *model = log_new_model(log, range);
    struct heap_sizes *sizes = heap_sizes_new(model);
    log_run_model_on(log, model, SIZE_EVENT_IDS, COUNT_OF(SIZE_EVENT_IDS));
    struct report *report = report_new();
    heap_sizes_report(sizes, censuses, LAYOUT, report);
    if (find_censuses(log, censuses, ALL_TIME).count > 0)
        report_table(report, "bands")->absent = "no census is in the range";
    GBytes *tables = finish_panel(report);
    heap_sizes_free(sizes);
    model_free(model);
    censuses_free(censuses);
    return tables;
}

GBytes *heap_panel(const struct panel_request *request)
{
    struct log *log = &request->reading->log;
    struct censuses *censuses = censuses_of_log(log);
    struct census_extent extent = find_censuses(log, censuses, request->range);
    if (extent.count == 0)
        return sizes_panel(log, request->range, censuses);
    struct heap_profile *profile = profile_of(log, censuses, extent);
    struct report *report = report_new();
    heap_profile_report(profile, LAYOUT, report);
    GBytes *tables = finish_panel(report);
    heap_profile_free(profile);
    return tables;
}

/* A row for each census that is drawn, and a column for each band. */
static void report_chart(const struct chart *chart, struct table *table)
{
    for (size_t i = 0; i < chart->series_count; i++) {
        const struct chart_series *series = &chart->series[i];
        ADD_COLUMNS(table, {series->is_rest ? "rest" : "band",
                            report_format(table->report, "%s", series->name.data)});
    }
    for (size_t column = 0; column < CHART_COLUMNS && chart->series_count > 0; column++) {
        if (!chart->series[0].points[column].is_set)
            continue;
        ADD_CELLS(table, moment_cell(chart->series[0].points[column].time_ns));
        for (size_t i = 0; i < chart->series_count; i++)
            ADD_CELLS(table, bytes_cell(chart->series[i].points[column].bytes));
    }
}

/* The bands are always those of the whole run, so that they keep their colours. */
GBytes *bands_panel(const struct panel_request *request)
{
    struct log *log = &request->reading->log;
    struct censuses *censuses = censuses_of_log(log);
    struct census_extent shown = find_censuses(log, censuses, request->range);
    struct census_extent all = find_censuses(log, censuses, ALL_TIME);
    struct heap_profile *profile = profile_of(log, censuses, all);
    struct chart *chart = chart_of_bands(profile->bands, CHART_BANDS, shown.times);
    replay_censuses(log, profile, shown, chart_listener(chart));

    struct report *report = report_new();
    struct table *table = report_add_table(report, "chart", nullptr);
    ADD_COLUMNS(table, {"time_ns"});
    report_chart(chart, table);
    table->omitted_rows = sub_capped(shown.count, table_row_count(table));
    chart_free(chart);
    heap_profile_free(profile);
    return finish_panel(report);
}

GBytes *hotspots_panel(const struct panel_request *request)
{
    struct log *log = &request->reading->log;
    struct hotspots *hotspots = hotspots_new(request->range, nullptr);
    struct hotspots_layout layout = {.rows = PANEL_ROWS, .tree_rows = FLAME_NODES};
    layout.is_from_stack_profiler = read_ticks(log, hotspots->ticks, FROM_EITHER);
    hotspots_finish(hotspots);
    struct report *report = report_new();
    hotspots_report(hotspots, layout, report);
    GBytes *tables = finish_panel(report);
    hotspots_free(hotspots);
    return tables;
}

GBytes *ticky_panel(const struct panel_request *request)
{
    struct log *log = &request->reading->log;
    struct model *model = log_new_model(log, request->range);
    struct ticky_totals *totals = read_ticky(log, model);
    struct report *report = report_new();
    ticky_report(totals, TICKY_BY_ALLOCATED, PANEL_ROWS, report);
    GBytes *tables = finish_panel(report);
    ticky_totals_free(totals);
    model_free(model);
    return tables;
}
