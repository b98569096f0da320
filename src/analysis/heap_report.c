#include "analysis/heap_report.h"

#include "analysis/site_cells.h"
#include "support/units.h"

#include <math.h>

static const struct {
    const char *key, *title;
} BREAKDOWNS[BREAKDOWN_COUNT] = {
    [BREAKDOWN_COST_CENTRE] = {"cost_centre", "cost-centre stack (-hc)"},
    [BREAKDOWN_MODULE] = {"module", "module (-hm)"},
    [BREAKDOWN_CLOSURE_DESCRIPTION] = {"closure_description", "closure description (-hd)"},
    [BREAKDOWN_TYPE] = {"type", "type (-hy)"},
    [BREAKDOWN_RETAINER] = {"retainer", "retainer set (-hr)"},
    [BREAKDOWN_BIOGRAPHY] = {"biography", "biography (-hb)"},
    [BREAKDOWN_CLOSURE_TYPE] = {"closure_type", "closure type (-hT)"},
    [BREAKDOWN_INFO_TABLE] = {"info_table", "info table (-hi)"},
    [BREAKDOWN_ERA] = {"era", "era (-he)"},
};

/* Figures with a sign or a compound unit are text, which is aligned here. */
enum { FIGURE_WIDTH = 11 };

const char *breakdown_title(enum breakdown breakdown)
{
    return BREAKDOWNS[breakdown].title;
}

static const char *aligned(struct report *report, const char *text)
{
    int padding = FIGURE_WIDTH - (int)g_utf8_strlen(text, -1);
    return report_format(report, "%*s%s", MAX(padding, 0), "", text);
}

static struct cell figure_cell(struct report *report, double bytes, bool has_sign, const char *unit)
{
    if (isnan(bytes))
        return string_cell(aligned(report, "-"));
    uint64_t size = scaled(1, round(fabs(bytes)));
    const char *sign = bytes < 0 ? "-" : "+";
    g_autofree char *text =
        g_strconcat(has_sign && size > 0 ? sign : "", format_bytes(size).text, unit, nullptr);
    return string_cell(aligned(report, text));
}

static struct cell sparkline_cell(struct report *report, const struct trend *trend,
                                  struct heap_layout layout)
{
    g_autoptr(GString) line = g_string_new(nullptr);
    for (size_t i = 0; i < TREND_LEVELS; i++)
        g_string_append(line, layout.draw_level(trend->levels[i]));
    return string_cell(report_format(report, "%s", g_strchomp(line->str)));
}

static const char *title_if(bool is_shown, const char *title)
{
    return is_shown ? title : nullptr;
}

static void add_trend_columns(struct table *table, struct heap_layout layout)
{
    struct report *report = table->report;
    bool is_growth = layout.question == HEAP_GROWTH;
    ADD_COLUMNS(table, {"peak_bytes", title_if(!is_growth, "Peak")}, {"peak_ns"},
                {"first_bytes", title_if(is_growth, "Before")},
                {"last_bytes", title_if(is_growth, "After")}, {"growth_bytes"}, {"shrinkage_bytes"},
                {"integrated_byte_seconds"}, {"deviation_bytes"}, {"slope_bytes_per_s"},
                {.title = aligned(report, is_growth ? "Growth" : "Integrated")},
                {.title = aligned(report, "Slope")}, {"fit", title_if(!is_growth, "Fit")},
                {.title = "Over time"});
}

static void add_trend_cells(struct table *table, const struct trend *trend,
                            struct heap_layout layout)
{
    struct report *report = table->report;
    ADD_CELLS(
        table, bytes_cell(trend->peak_bytes), moment_cell(trend->peak_ns),
        bytes_cell(trend->first_bytes), bytes_cell(trend->last_bytes),
        bytes_cell(sub_capped(trend->last_bytes, trend->first_bytes)),
        bytes_cell(sub_capped(trend->first_bytes, trend->last_bytes)),
        real_cell(trend->byte_seconds), real_cell(trend->deviation_bytes),
        real_cell(trend->bytes_per_s),
        layout.question == HEAP_GROWTH ? figure_cell(report, trend_growth(trend), true, "")
                                       : figure_cell(report, trend->byte_seconds, false, "·s"),
        figure_cell(report, trend->bytes_per_s, true, "/s"),
        known_if(!isnan(trend->fit), real_cell(trend->fit)), sparkline_cell(report, trend, layout));
}

static void report_whole(const struct heap_profile *profile, struct heap_layout layout,
                         struct report *report)
{
    const struct censuses *censuses = profile->censuses;
    const struct trends *total = profile->total;
    const struct trend *whole = &profile->whole;
    bool has_any = total->census_count > 0;
    struct table *record = report_add_record(report, nullptr, nullptr);
    record_add(record, "breakdown", nullptr, string_cell(BREAKDOWNS[censuses->breakdown].key));
    record_add(record, "interval_ns", nullptr,
               known_if(censuses->interval_ns > 0, duration_cell(censuses->interval_ns)));
    record_add(record, "censuses", nullptr, count_cell(total->census_count));
    record_add(record, "from_ns", nullptr, known_if(has_any, moment_cell(total->first_ns)));
    record_add(record, "to_ns", nullptr, known_if(has_any, moment_cell(total->last_ns)));
    record_add(record, "peak_bytes", nullptr, known_if(has_any, bytes_cell(whole->peak_bytes)));
    record_add(record, "peak_ns", nullptr, known_if(has_any, moment_cell(whole->peak_ns)));
    if (!has_any)
        return;

    const char *by = breakdown_title(censuses->breakdown);
    struct table *text = report_add_record(
        report, nullptr, by ? report_format(report, "Heap profile by %s", by) : "Heap profile");
    if (layout.question == HEAP_ONE_CENSUS) {
        record_add(text, nullptr, "Census at", moment_cell(total->last_ns));
        record_add(text, nullptr, "Total", bytes_cell(whole->last_bytes));
        return;
    }
    record_add(text, nullptr, "Censuses",
               string_cell(report_format(
                   report, "%s, from %s to %s", format_count(total->census_count).text,
                   format_moment(total->first_ns).text, format_moment(total->last_ns).text)));
    record_add(text, nullptr, "Total",
               string_cell(report_format(
                   report, "%s at first, %s at last, and at most %s, at %s",
                   format_bytes(whole->first_bytes).text, format_bytes(whole->last_bytes).text,
                   format_bytes(whole->peak_bytes).text, format_moment(whole->peak_ns).text)));
    record_add(text, nullptr, "Over time", sparkline_cell(report, whole, layout));
}

static void add_band_row(struct table *table, const struct heap_profile *profile,
                         const struct named_band *band, struct heap_layout layout)
{
    ADD_CELLS(table, text_cell(band->name), text_cell(band_short_name(band)));
    if (layout.question == HEAP_ONE_CENSUS) {
        double share = share_of(band->trend.last_bytes, profile->whole.last_bytes);
        ADD_CELLS(table, bytes_cell(band->trend.last_bytes), share_cell(share), bar_cell(share));
    } else {
        add_trend_cells(table, &band->trend, layout);
    }
    add_site_cells(table, band->site);
}

static void note_gaps(const struct heap_profile *profile, struct report *report)
{
    size_t undefined = profile->bands->undefined;
    bool is_by_stack = g_hash_table_size(profile->censuses->sites->by_id[SITE_COST_CENTRE]) > 0;
    if (undefined > 0)
        report_add_note(report, "The log does not define %s of the bands, which keep their %s",
                        format_count(undefined).text,
                        is_by_stack ? "cost centres' ids."
                                    : "addresses. To name them, build the program and its "
                                      "libraries with -finfo-table-map.");
    note_dropped_censuses(profile->censuses, report);
}

void heap_profile_report(const struct heap_profile *profile, struct heap_layout layout,
                         struct report *report)
{
    static const char *const titles[] = {
        [HEAP_OVERVIEW] = "Bands", [HEAP_GROWTH] = "What grew", [HEAP_ONE_CENSUS] = "Bands"};
    report_whole(profile, layout, report);
    struct table *table = report_add_table(report, "bands", titles[layout.question]);
    ADD_COLUMNS(table, {"band"}, {.title = "Band"});
    if (layout.question == HEAP_ONE_CENSUS)
        ADD_COLUMNS(table, {"bytes", "Size"}, {"share", "Share"}, {.title = ""});
    else
        add_trend_columns(table, layout);
    add_site_columns(table);

    struct table *sources = add_source_table(report, "Band");
    const GPtrArray *ranked = profile->bands->ranked;
    size_t rows = min_u64(layout.rows, ranked->len);
    for (size_t i = 0; i < rows; i++) {
        const struct named_band *band = ranked->pdata[i];
        add_band_row(table, profile, band, layout);
        add_source_row(sources, band->name, band->site);
    }
    table->omitted_rows = ranked->len - rows;
    note_gaps(profile, report);
}

static void add_absent_bands(const struct censuses *censuses, struct report *report)
{
    struct table *table = report_add_table(report, "bands", "Heap profile");
    if (censuses->dropped > 0)
        table->absent = "no census is whole";
    else if (censuses->has_begun)
        table->absent = "the run ended before its first census (take them more often: +RTS -i0.01)";
    else
        table->absent = report_not_recorded(report, EVL_CLASS_HEAP_PROFILE);
}

void heap_profile_report_peaks(struct heap_profile *profile, size_t rows, struct report *report)
{
    if (profile->total->census_count == 0) {
        add_absent_bands(profile->censuses, report);
        return;
    }
    bands_sort(profile->bands, ORDER_PEAK, false);
    const GPtrArray *ranked = profile->bands->ranked;
    struct table *table = report_add_table(report, "bands", "Heap bands");
    ADD_COLUMNS(table, {"band", "Band"}, {"peak_bytes", "Peak"});
    for (size_t i = 0; i < min_u64(rows, ranked->len); i++) {
        const struct named_band *band = ranked->pdata[i];
        ADD_CELLS(table, text_cell(band->name), bytes_cell(band->trend.peak_bytes));
    }
    table->omitted_rows = sub_capped(ranked->len, rows);
}

static const char *why_no_sizes(const struct model *model, struct report *report)
{
    for (size_t i = 0; i < COUNT_OF(SIZE_EVENT_IDS); i++) {
        if (model_has(model, SIZE_EVENT_IDS[i]))
            return "no collection is in the range";
    }
    return report_not_recorded(report, EVL_CLASS_GC);
}

void heap_sizes_report(const struct heap_sizes *sizes, const struct censuses *censuses,
                       struct heap_layout layout, struct report *report)
{
    struct table *table = report_add_table(report, "sizes", "Heap size");
    table->note = "heap is the memory taken from the system; blocks (GHC 9.2 on) is the part of it "
                  "in use; live is what each major collection kept.";
    ADD_COLUMNS(table, {"band", "Size"}, {"samples", "Samples"});
    add_trend_columns(table, layout);
    for (size_t kind = 0; kind < SIZE_KIND_COUNT; kind++) {
        const struct trends *trends = sizes->trends[kind];
        if (trends->census_count == 0)
            continue;
        struct trend trend = trend_of(trends, 0);
        ADD_CELLS(table, string_cell(SIZE_NAMES[kind]), count_cell(trends->census_count));
        add_trend_cells(table, &trend, layout);
    }
    if (table_row_count(table) == 0)
        table->absent = why_no_sizes(sizes->model, report);
    add_absent_bands(censuses, report);
    note_dropped_censuses(censuses, report);
}

void note_dropped_censuses(const struct censuses *censuses, struct report *report)
{
    struct figure time = format_moment(censuses->first_dropped_ns);
    if (censuses->dropped == 1)
        report_add_note(report, "The census at %s is cut off, so it is left out.", time.text);
    else if (censuses->dropped > 1)
        report_add_note(report, "%s censuses are cut off, the first at %s, so they are left out.",
                        format_count(censuses->dropped).text, time.text);
}
