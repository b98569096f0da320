#include "render/findings_page.h"

#include "support/units.h"

static constexpr size_t TOP_FINDINGS = 3;

static char *cost_text(const struct table *findings, size_t row)
{
    struct cell time = table_cell(findings, row, "cost_ns");
    struct cell memory = table_cell(findings, row, "cost_bytes");
    GString *text = g_string_new(nullptr);
    if (!memory.is_missing)
        g_string_append_printf(text, "%s of memory%s", format_bytes(memory.integer).text,
                               time.is_missing ? "" : " and ");
    if (!time.is_missing)
        g_string_append_printf(text, "%s, %.0f%% of the run", format_duration(time.integer).text,
                               100 * table_cell(findings, row, "cost_share").real);
    return g_string_free(text, false);
}

static void put_finding(struct page *page, const struct table *findings, size_t row, bool in_full)
{
    g_autofree char *number = g_strdup_printf("  %zu. ", row + 1);
    g_autofree char *title =
        g_strdup_printf("%s (%s)", table_cell(findings, row, "title").text.data,
                        table_cell(findings, row, "cause").text.data);
    g_autofree char *cost = cost_text(findings, row);
    page_paragraph(page, STYLE_YELLOW, number, bytes_of(title));
    page_paragraph(page, STYLE_PLAIN, "     Cost  ", bytes_of(cost));
    if (in_full) {
        g_autofree char *when = g_strdup_printf(
            "--from %s --to %s", format_moment(table_cell(findings, row, "from_ns").integer).text,
            format_moment(add_capped(table_cell(findings, row, "to_ns").integer, NS_PER_US)).text);
        page_paragraph(page, STYLE_PLAIN, "     When  ", bytes_of(when));
    }
    if (in_full || row == 0)
        page_paragraph(page, STYLE_PLAIN, "     Seen  ",
                       table_cell(findings, row, "evidence").text);
    page_paragraph(page, STYLE_PLAIN, "     Try   ", table_cell(findings, row, "advice").text);
}

static const char *none_text(const struct report *report)
{
    return report_cell(report, "finding_count").is_missing ? "none in what could be checked"
                                                           : "none";
}

void page_top_findings(struct page *page, const struct report *report)
{
    const struct table *findings = report_table(report, "findings");
    size_t count = table_row_count(findings);
    g_autofree char *more =
        g_strdup_printf("the first %zu of %zu; `evlog diagnose` has them all", TOP_FINDINGS, count);
    const char *remark = count > TOP_FINDINGS ? more : nullptr;
    page_heading(page, "Findings", count == 0 ? none_text(report) : remark);
    for (size_t row = 0; row < min_u64(count, TOP_FINDINGS); row++)
        put_finding(page, findings, row, false);
}

void page_findings(struct page *page, const struct report *report)
{
    const struct table *findings = report_table(report, "findings");
    size_t count = table_row_count(findings);
    page_heading(page, "Findings", count == 0 ? none_text(report) : "the costliest first");
    for (size_t row = 0; row < count; row++) {
        put_char(page->out, '\n');
        put_finding(page, findings, row, true);
    }
    page_notes(page, report);
}
