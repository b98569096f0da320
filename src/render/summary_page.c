#include "render/summary_page.h"

#include "analysis/accounting.h"
#include "render/findings_page.h"
#include "support/text.h"
#include "support/units.h"

enum { NAME_WIDTH = 15, DURATION_WIDTH = 8, SHARE_WIDTH = 7, LEAD_WIDTH = 34 };

static void put_right(struct output *out, const char *text, size_t width)
{
    put_repeated(out, " ", sub_capped(width, text_width(bytes_of(text))));
    put_string(out, text);
}

static void put_identity(struct page *page, const struct report *report)
{
    struct cell program = report_cell(report, "program");
    if (!program.is_missing) {
        g_autofree char *name = cell_text(program);
        g_autofree char *arguments = cell_text(report_cell(report, "arguments"));
        g_autofree char *line = g_strchomp(g_strdup_printf("%s %s", name, arguments));
        struct evl_bytes shown = text_prefix(bytes_of(line), page->width - 1);
        page_style(page, STYLE_BOLD);
        put_bytes(page->out, shown);
        put_string(page->out, shown.size < strlen(line) ? "…" : "");
        page_style(page, STYLE_PLAIN);
        put_char(page->out, '\n');
    }

    struct cell runtime = report_cell(report, "runtime");
    struct cell caps = report_cell(report, "caps");
    struct cell elapsed = report_cell(report, "elapsed_ns");
    if (!runtime.is_missing) {
        put_for_terminal(page->out, runtime.text);
        put_string(page->out, ", ");
    }
    if (!caps.is_missing)
        put_format(page->out, "%s cap%s, ", format_count(caps.integer).text,
                   caps.integer == 1 ? "" : "s");
    put_format(page->out, "%s elapsed", format_duration(elapsed.integer).text);
    if (!report_cell(report, "whole_run").integer)
        put_format(page->out, ", from %s to %s",
                   format_moment(report_cell(report, "from_ns").integer).text,
                   format_moment(report_cell(report, "to_ns").integer).text);
    put_char(page->out, '\n');
    page->is_started = true;
}

/* How many of the activity table's rows go into one character of the chart. */
static size_t rows_per_character(const struct page *page)
{
    return page->width >= LEAD_WIDTH + SLICE_COUNT ? 1 : 2;
}

static void put_chart(struct page *page, const struct report *report, const char *key)
{
    const struct table *activity = report_table(report, "activity");
    uint64_t caps = report_cell(report, "caps").integer;
    size_t rows = table_row_count(activity);
    size_t step = rows_per_character(page);
    struct output chart = output_to_memory();
    for (size_t first = 0; first < rows; first += step) {
        double busy_ns = 0;
        double all_ns = 0;
        for (size_t row = first; row < min_u64(first + step, rows); row++) {
            busy_ns += cell_number(table_cell(activity, row, key));
            all_ns += (double)caps * (double)(table_cell(activity, row, "to_ns").integer -
                                              table_cell(activity, row, "from_ns").integer);
        }
        put_string(&chart, level_character(busy_ns / all_ns));
    }
    g_autofree char *line = g_strchomp(output_to_string(&chart));
    put_format(page->out, "%s%s", *line ? "  " : "", line);
}

static void put_axis(struct page *page, const struct report *report)
{
    uint64_t from_ns = report_cell(report, "from_ns").integer;
    struct figure from = format_moment(from_ns);
    struct figure to = format_moment(report_cell(report, "to_ns").integer);
    page_style(page, STYLE_DIM);
    put_repeated(page->out, " ", LEAD_WIDTH);
    put_string(page->out, from.text);
    put_right(page->out, to.text, (SLICE_COUNT / rows_per_character(page)) - strlen(from.text));
    page_style(page, STYLE_PLAIN);
    put_char(page->out, '\n');
}

static void put_time(struct page *page, const struct report *report)
{
    static const enum style styles[CAP_STATE_COUNT] = {STYLE_GREEN, STYLE_YELLOW, STYLE_RED,
                                                       STYLE_DIM};
    const struct table *time = report_table(report, "time");
    uint64_t caps = report_cell(report, "caps").integer;
    double all_ns = (double)caps * cell_number(report_cell(report, "elapsed_ns"));
    struct cell parallelism = table_cell(time, 0, "parallelism");
    if (all_ns == 0 ||
        (parallelism.is_missing && table_cell(time, 0, "collecting_ns").is_missing)) {
        page_heading(page, "Time",
                     all_ns == 0 ? "none on any cap" : "not recorded (needs +RTS -l)");
        return;
    }
    g_autofree char *remark = g_strdup_printf("%.2f of %s caps ran Haskell on average",
                                              parallelism.real, format_count(caps).text);
    page_heading(page, "Time", caps > 1 && !parallelism.is_missing ? remark : nullptr);

    for (enum cap_state state = 0; state < CAP_STATE_COUNT; state++) {
        const struct column *column = &CAP_STATE_COLUMNS[state];
        struct cell cell = table_cell(time, 0, column->key);
        put_format(page->out, "  %-*s", NAME_WIDTH, column->title);
        if (cell.is_missing) {
            page_styled(page, STYLE_DIM,
                        parallelism.is_missing ? "  not recorded (needs +RTS -ls)"
                                               : "  not recorded (needs +RTS -lg)");
        } else {
            put_right(page->out, format_duration(cell.integer).text, DURATION_WIDTH);
            put_right(page->out, format_share(cell_number(cell) / all_ns).text, SHARE_WIDTH);
            page_style(page, styles[state]);
            put_chart(page, report, column->key);
            page_style(page, STYLE_PLAIN);
        }
        put_char(page->out, '\n');
    }
    if (table_row_count(report_table(report, "activity")) > 0)
        put_axis(page, report);
}

static void put_memory(struct page *page, const struct report *report)
{
    static const struct column rows[] = {
        {"allocated_bytes", "Allocated"},   {"copied_bytes", "Copied in GC"},
        {"max_live_bytes", "Maximum live"}, {"max_slop_bytes", "Maximum slop"},
        {"max_heap_bytes", "Largest heap"},
    };
    struct cell allocated = report_cell(report, "allocated_bytes");
    if (allocated.is_missing) {
        page_heading(page, "Memory", "not recorded (needs +RTS -lg, and GHC 7.6 or later)");
        return;
    }
    page_heading(page, "Memory", nullptr);
    size_t width = strlen(format_count(allocated.integer).text);
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        width = max_u64(width, strlen(format_count(report_cell(report, rows[i].key).integer).text));
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct cell cell = report_cell(report, rows[i].key);
        put_format(page->out, "  %-*s", NAME_WIDTH - 2, rows[i].title);
        if (cell.is_missing) {
            page_styled(page, STYLE_DIM, "  not measured: no collection sampled it");
        } else {
            put_right(page->out, format_bytes(cell.integer).text, DURATION_WIDTH + 2);
            page_style(page, STYLE_DIM);
            put_right(page->out, format_count(cell.integer).text, width + 2);
            put_string(page->out, " bytes");
            if (strcmp(rows[i].key, "max_live_bytes") == 0)
                put_format(page->out, ", from %s sample(s)",
                           format_count(report_cell(report, "live_samples").integer).text);
            page_style(page, STYLE_PLAIN);
        }
        put_char(page->out, '\n');
    }
}

static void put_collections(struct page *page, const struct report *report)
{
    const struct table *generations = report_table(report, "generations");
    struct cell count = report_cell(report, "collections");
    if (count.is_missing) {
        page_heading(page, "Collections", generations->absent);
        return;
    }
    g_autoptr(GString) remark = g_string_new(nullptr);
    g_string_printf(remark, "%s in %s", format_count(count.integer).text,
                    format_duration(report_cell(report, "gc_elapsed_ns").integer).text);
    struct cell balance = report_cell(report, "work_balance");
    if (!balance.is_missing)
        g_string_append_printf(remark, ", parallel work balance %.2f%%", 100 * balance.real);
    page_heading(page, "Collections", count.integer > 0 ? remark->str : "none");
    if (!generations->absent && count.integer > 0)
        page_rows(page, generations);
}

static void put_sparks(struct page *page, const struct report *report)
{
    const struct table *sparks = report_table(report, "sparks");
    if (sparks->absent || table_cell(sparks, 0, "total").integer == 0) {
        page_heading(page, "Sparks", sparks->absent ? sparks->absent : "none");
        return;
    }
    static const struct column fates[] = {{"converted", "converted"},
                                          {"overflowed", "overflowed"},
                                          {"dud", "dud"},
                                          {"gcd", "GC'd"},
                                          {"fizzled", "fizzled"}};
    g_autoptr(GString) line =
        g_string_new(format_count(table_cell(sparks, 0, "total").integer).text);
    for (size_t i = 0; i < COUNT_OF(fates); i++)
        g_string_append_printf(line, "%s%s %s", i == 0 ? " (" : ", ",
                               format_count(table_cell(sparks, 0, fates[i].key).integer).text,
                               fates[i].title);
    page_heading(page, "Sparks", g_string_append_c(line, ')')->str);
}

void page_summary(struct page *page, const struct report *report)
{
    if (report_cell(report, "elapsed_ns").is_missing) {
        put_string(page->out, "The log has no events.\n");
        return;
    }
    put_identity(page, report);
    put_time(page, report);
    put_memory(page, report);
    put_collections(page, report);
    put_sparks(page, report);
    if (report_table(report, "processes"))
        page_table(page, report_table(report, "processes"));
    page_top_findings(page, report);
    page_notes(page, report);
}
