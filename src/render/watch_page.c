#include "render/watch_page.h"

#include "support/text.h"
#include "support/units.h"

#include <inttypes.h>

/* A cap's meter is "  12 [bar] 100%" and some space. */
enum { METER_FRAME = 13, NARROWEST_METER = 20, WIDEST_BAR = 40, MOST_ROWS = 16 };

static constexpr uint64_t LONG_SILENCE_NS = 3 * NS_PER_S;

/* Such as "live 1.50 MiB". A figure that is missing is left out. */
static void put_figure(struct page *page, const char *before, struct cell cell, const char *after)
{
    if (cell.is_missing)
        return;
    g_autofree char *text = cell_text(cell);
    put_format(page->out, "%s%s%s", before, text, after);
}

static void put_run(struct page *page, const struct report *report)
{
    struct cell late = report_cell(report, "late_events");
    struct cell silence = report_cell(report, "silent_ns");
    page_styled(page, STYLE_BOLD, "Run    ");
    put_figure(page, "", report_cell(report, "program"), ", ");
    put_figure(page, "", report_cell(report, "runtime"), ", ");
    put_figure(page, "", report_cell(report, "elapsed_ns"), ", ");
    put_figure(page, "", report_cell(report, "events"), " events");
    page_style(page, STYLE_YELLOW);
    put_figure(page, " (", known_if(late.integer > 0, late), " late)");
    put_figure(page, ", no news for ", known_if(silence.integer > LONG_SILENCE_NS, silence), "");
    page_style(page, STYLE_PLAIN);
    put_char(page->out, '\n');

    if (report_cell(report, "allocated_bytes").is_missing)
        return;
    page_styled(page, STYLE_BOLD, "Memory ");
    put_figure(page, "allocating ", report_cell(report, "allocated_bytes_per_s"), "/s");
    put_figure(page, ", ", report_cell(report, "allocated_bytes"), " in all");
    put_figure(page, ", heap ", report_cell(report, "heap_bytes"), "");
    put_figure(page, ", live ", report_cell(report, "live_bytes"), "");
    put_char(page->out, '\n');
}

static void put_meter(struct page *page, const struct table *caps, size_t row, size_t bar_width)
{
    struct cell running = table_cell(caps, row, "running_share");
    double gc = table_cell(caps, row, "gc_share").real;
    size_t ran = min_u64(scaled(2 * bar_width, running.real) + 1, 2 * bar_width) / 2;
    size_t busy = min_u64(scaled(2 * bar_width, running.real + gc) + 1, 2 * bar_width) / 2;
    put_format(page->out, "%4" PRIu64 " [", table_cell(caps, row, "cap").integer);
    page_style(page, STYLE_GREEN);
    put_repeated(page->out, "█", ran);
    page_style(page, STYLE_YELLOW);
    put_repeated(page->out, "▒", busy - ran);
    page_style(page, STYLE_PLAIN);
    put_repeated(page->out, " ", bar_width - busy);
    if (running.is_missing)
        put_string(page->out, "]    - ");
    else
        put_format(page->out, "] %3.0f%% ", 100 * running.real);
}

/* For more caps than there is room for meters. */
static void put_levels(struct page *page, const struct table *caps)
{
    size_t count = table_row_count(caps);
    size_t per_line = page->width - strlen("  []");
    page_heading(page, "Caps", "how much each runs Haskell");
    for (size_t first = 0; first < count; first += per_line) {
        put_string(page->out, "  [");
        page_style(page, STYLE_GREEN);
        for (size_t row = first; row < min_u64(first + per_line, count); row++)
            put_string(page->out, level_character(table_cell(caps, row, "running_share").real));
        page_style(page, STYLE_PLAIN);
        put_string(page->out, "]\n");
    }
}

static void put_caps(struct page *page, const struct table *caps, size_t most_rows)
{
    size_t count = table_row_count(caps);
    if (count == 0)
        return;
    size_t columns = ((count - 1) / most_rows) + 1;
    if (columns > page->width / NARROWEST_METER) {
        put_levels(page, caps);
        return;
    }
    size_t bar_width = min_u64((page->width / columns) - METER_FRAME, WIDEST_BAR);
    page_heading(page, "Caps", "█ running Haskell, ▒ in GC");
    for (size_t row = 0; row < count; row++) {
        put_meter(page, caps, row, bar_width);
        if ((row + 1) % columns == 0 || row + 1 == count)
            put_char(page->out, '\n');
    }
}

static void copy_row(const void *table, size_t index, struct cell row[MAX_COLUMNS])
{
    table_get_row(table, index, row);
}

/* The first rows of a table, under its column titles alone. */
static void put_top(struct page *page, const struct table *table, size_t most_rows)
{
    struct table top = *table;
    top.make_row = copy_row;
    top.source = table;
    top.made_rows = min_u64(table_row_count(table), most_rows);
    if (top.made_rows == 0)
        return;
    put_char(page->out, '\n');
    page_rows(page, &top);
}

static void put_findings(struct page *page, const struct report *report, size_t most_rows)
{
    const struct table *findings = report_table(report, "findings");
    size_t count = table_row_count(findings);
    g_autoptr(GString) remark = g_string_new(count == 0 ? "none " : "");
    if (findings->absent)
        g_string_assign(remark, findings->absent);
    else if (report_table(report, "findings_period"))
        g_string_append_printf(
            remark, "from %s to %s",
            format_duration(report_cell(report, "findings_period.from_ns").integer).text,
            format_duration(report_cell(report, "findings_period.to_ns").integer).text);
    else
        g_string_append(remark, "in the whole run");
    page_heading(page, "Findings", remark->str);
    for (size_t row = 0; row < min_u64(count, most_rows); row++) {
        page_paragraph(page, STYLE_YELLOW, "  ", table_cell(findings, row, "title").text);
        if (most_rows > 3)
            page_paragraph(page, STYLE_PLAIN, "    Try ", table_cell(findings, row, "advice").text);
    }
}

static void put_all(struct page *page, const struct report *report, size_t rows)
{
    const struct table *threads = report_table(report, "threads");
    page->is_started = true;
    put_run(page, report);
    put_caps(page, report_table(report, "recent_caps"), min_u64(rows, MOST_ROWS / 2));
    put_top(page, report_table(report, "pauses"), rows);
    if (threads->absent)
        page_heading(page, "Threads", threads->absent);
    put_top(page, threads, rows);
    put_top(page, report_table(report, "spans"), rows);
    put_top(page, report_table(report, "bands"), rows);
    put_findings(page, report, rows);
}

static size_t count_lines(struct evl_bytes text)
{
    size_t lines = 0;
    for (size_t i = 0; i < text.size; i++)
        lines += text.data[i] == '\n';
    return lines;
}

void page_watch(struct page *page, const struct report *report, size_t height)
{
    struct output draft = output_to_memory();
    struct page trial = *page;
    trial.out = &draft;
    size_t rows = MOST_ROWS;
    do {
        draft.at = draft.start;
        put_all(&trial, report, rows);
    } while (count_lines(output_bytes(&draft)) > height && --rows > 0);
    put_bytes(page->out, output_bytes(&draft));
    output_close(&draft);
}
