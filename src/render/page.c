#include "render/page.h"

#include "support/text.h"
#include "support/units.h"

#include <inttypes.h>
#include <math.h>

enum { INDENT = 2, GAP = 2, BAR_WIDTH = 24, NARROWEST_TEXT = 28, EIGHTHS = 8 };

void page_style(struct page *page, enum style style)
{
    static const char *const codes[] = {
        [STYLE_PLAIN] = "\033[0m",  [STYLE_BOLD] = "\033[1m",    [STYLE_DIM] = "\033[2m",
        [STYLE_GREEN] = "\033[32m", [STYLE_YELLOW] = "\033[33m", [STYLE_RED] = "\033[31m",
    };
    if (page->has_colour)
        put_string(page->out, codes[style]);
}

void page_styled(struct page *page, enum style style, const char *text)
{
    page_style(page, style);
    put_for_terminal(page->out, bytes_of(text));
    page_style(page, STYLE_PLAIN);
}

void page_heading(struct page *page, const char *title, const char *remark)
{
    if (page->is_started)
        put_char(page->out, '\n');
    page->is_started = true;
    page_styled(page, STYLE_BOLD, title);
    if (remark) {
        put_string(page->out, ": ");
        put_for_terminal(page->out, bytes_of(remark));
    }
    put_char(page->out, '\n');
}

void page_paragraph(struct page *page, enum style style, const char *lead, struct evl_bytes text)
{
    g_autofree char *safe = text_for_terminal(text);
    g_auto(GStrv) words = g_strsplit(safe, " ", 0);
    size_t margin = text_width(bytes_of(lead));
    size_t used = margin;
    put_string(page->out, lead);
    page_style(page, style);
    for (char **word = words; *word; word++) {
        size_t width = text_width(bytes_of(*word));
        if (word > words && used + 1 + width > page->width) {
            put_char(page->out, '\n');
            put_repeated(page->out, " ", margin);
            used = margin;
        } else if (word > words) {
            put_char(page->out, ' ');
            used++;
        }
        put_string(page->out, *word);
        used += width;
    }
    page_style(page, STYLE_PLAIN);
    put_char(page->out, '\n');
}

static size_t steps_of(double share, size_t steps)
{
    return share > 0 ? (size_t)fmax(1, round(fmin(share, 1) * (double)steps)) : 0;
}

const char *level_character(double share)
{
    static const char *const levels[] = {" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    return levels[steps_of(share, EIGHTHS)];
}

static void put_bar(struct output *out, double share)
{
    static const char *const ends[] = {"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"};
    size_t eighths = steps_of(share, (size_t)BAR_WIDTH * EIGHTHS);
    put_repeated(out, "█", eighths / EIGHTHS);
    put_string(out, ends[eighths % EIGHTHS]);
}

static void put_strings(struct output *out, struct evl_bytes strings)
{
    struct evl_bytes string;
    for (size_t i = 0; evl_next_string(&strings, &string); i++) {
        const char *quote = string.size == 0 || memchr(string.data, ' ', string.size) ? "'" : "";
        put_format(out, "%s%s", i > 0 ? " " : "", quote);
        put_for_terminal(out, string);
        put_string(out, quote);
    }
}

static void put_cell(struct output *out, struct cell cell)
{
    switch (cell.unit) {
    case UNIT_COUNT:
        put_string(out, format_count(cell.integer).text);
        break;
    case UNIT_ID:
        put_decimal(out, cell.integer);
        break;
    case UNIT_DURATION:
        put_string(out, format_duration(cell.integer).text);
        break;
    case UNIT_MOMENT:
        put_string(out, format_moment(cell.integer).text);
        break;
    case UNIT_BYTES:
        put_string(out, format_bytes(cell.integer).text);
        break;
    case UNIT_FLAG:
        put_string(out, cell.integer ? "yes" : "no");
        break;
    case UNIT_REAL:
        if (cell.real >= 1000)
            put_string(out, format_count(scaled(1, cell.real)).text);
        else
            put_format(out, "%.2f", cell.real);
        break;
    case UNIT_SHARE:
        put_string(out, format_share(cell.real).text);
        break;
    case UNIT_CHANGE:
        put_format(out, "%s%s", cell.real > 0 ? "+" : "", format_share(cell.real).text);
        break;
    case UNIT_BAR:
        put_bar(out, cell.real);
        break;
    case UNIT_TEXT:
        put_for_terminal(out, cell.text);
        break;
    case UNIT_STRINGS:
        put_strings(out, cell.text);
        break;
    }
}

char *cell_text(struct cell cell)
{
    struct output out = output_to_memory();
    if (!cell.is_missing)
        put_cell(&out, cell);
    else if (cell.unit != UNIT_BAR)
        put_char(&out, '-');
    return output_to_string(&out);
}

struct layout {
    size_t width;
    bool is_shown, is_left, is_text;
};

static bool is_zero(struct cell cell)
{
    return cell.is_missing || (!cell_is_text(cell) && cell_number(cell) == 0);
}

/* Narrow the widest text columns until the table fits the page, as far as that is of use. */
static void fit_to_page(const struct page *page, struct layout *layouts, size_t count)
{
    for (;;) {
        size_t total = 0;
        struct layout *widest = nullptr;
        for (struct layout *layout = layouts; layout < layouts + count; layout++) {
            total += layout->is_shown ? GAP + layout->width : 0;
            if (layout->is_shown && layout->is_text && (!widest || layout->width > widest->width))
                widest = layout;
        }
        if (total <= page->width || !widest || widest->width <= NARROWEST_TEXT)
            return;
        widest->width = min_u64(widest->width - 1, page->width);
    }
}

static void lay_out(const struct page *page, const struct table *table, struct layout *layouts)
{
    for (size_t i = 0; i < table->column_count; i++) {
        const struct column *column = &table->columns[i];
        layouts[i] = (struct layout){
            .width = column->title ? text_width(bytes_of(column->title)) : 0,
            .is_shown = column->title && !column->hide_zeros,
        };
    }
    for (size_t index = 0; index < table_row_count(table); index++) {
        struct cell row[MAX_COLUMNS];
        table_get_row(table, index, row);
        for (size_t i = 0; i < table->column_count; i++) {
            if (!table->columns[i].title)
                continue;
            g_autofree char *text = cell_text(row[i]);
            layouts[i].width = max_u64(layouts[i].width, text_width(bytes_of(text)));
            layouts[i].is_shown |= !is_zero(row[i]);
            layouts[i].is_text = cell_is_text(row[i]);
            layouts[i].is_left = cell_is_text(row[i]) || row[i].unit == UNIT_BAR;
        }
    }
    fit_to_page(page, layouts, table->column_count);
}

/* Spaces are owed, not written, so that no line ends in any. */
static void put_aligned(struct output *out, const char *text, struct layout layout, size_t *owed)
{
    struct evl_bytes shown = bytes_of(text);
    bool is_cut = text_width(shown) > layout.width;
    if (is_cut)
        shown = text_prefix(shown, layout.width - 1);
    size_t padding = layout.width - text_width(shown) - is_cut;
    *owed += GAP + (layout.is_left ? 0 : padding);
    if (shown.size > 0) {
        put_repeated(out, " ", *owed);
        put_bytes(out, shown);
        put_string(out, is_cut ? "…" : "");
        *owed = 0;
    }
    *owed += layout.is_left ? padding : 0;
}

static void put_grid(struct page *page, const struct table *table)
{
    struct layout layouts[MAX_COLUMNS] = {};
    lay_out(page, table, layouts);
    size_t owed = 0;
    bool has_titles = false;
    page_style(page, STYLE_DIM);
    for (size_t i = 0; i < table->column_count; i++) {
        if (layouts[i].is_shown) {
            put_aligned(page->out, table->columns[i].title, layouts[i], &owed);
            has_titles |= table->columns[i].title[0] != '\0';
        }
    }
    page_style(page, STYLE_PLAIN);
    put_string(page->out, has_titles ? "\n" : "");

    for (size_t index = 0; index < table_row_count(table); index++) {
        struct cell row[MAX_COLUMNS];
        table_get_row(table, index, row);
        owed = 0;
        for (size_t i = 0; i < table->column_count; i++) {
            if (layouts[i].is_shown) {
                g_autofree char *text = cell_text(row[i]);
                put_aligned(page->out, text, layouts[i], &owed);
            }
        }
        put_char(page->out, '\n');
    }
}

static void put_record(struct page *page, const struct table *record)
{
    int width = 0;
    for (size_t i = 0; i < record->column_count; i++) {
        if (record->columns[i].title)
            width = MAX(width, (int)strlen(record->columns[i].title));
    }
    struct cell row[MAX_COLUMNS];
    table_get_row(record, 0, row);
    for (size_t i = 0; i < record->column_count; i++) {
        const struct column *column = &record->columns[i];
        if (!column->title || (column->hide_zeros && is_zero(row[i])))
            continue;
        g_autofree char *lead = g_strdup_printf("%*s%-*s", INDENT, "", width + GAP, column->title);
        g_autofree char *text = row[i].is_missing ? g_strdup("not recorded") : cell_text(row[i]);
        page_paragraph(page, row[i].is_missing ? STYLE_DIM : STYLE_PLAIN, lead,
                       bytes_of(*text ? text : "none"));
    }
}

void page_rows(struct page *page, const struct table *table)
{
    if (table->is_record)
        put_record(page, table);
    else
        put_grid(page, table);
}

void page_table(struct page *page, const struct table *table)
{
    bool is_empty = table_row_count(table) == 0;
    if (!table->title || (is_empty && !table->absent && !table->note))
        return;
    page_heading(page, table->title, is_empty && !table->absent ? "none" : table->absent);
    if (table->absent)
        return;
    if (!is_empty)
        page_rows(page, table);
    if (table->omitted_rows > 0) {
        g_autofree char *more =
            g_strdup_printf("and %s more (see --top)", format_count(table->omitted_rows).text);
        page_paragraph(page, STYLE_DIM, "  ", bytes_of(more));
    }
    if (table->note)
        page_paragraph(page, STYLE_DIM, "  ", bytes_of(table->note));
}

void page_notes(struct page *page, const struct report *report)
{
    if (report->notes->len > 0 && page->is_started)
        put_char(page->out, '\n');
    for (guint i = 0; i < report->notes->len; i++)
        page_paragraph(page, STYLE_PLAIN, "Note: ", bytes_of(report->notes->pdata[i]));
}

void page_report(struct page *page, const struct report *report)
{
    for (guint i = 0; i < report->tables->len; i++)
        page_table(page, report->tables->pdata[i]);
    page_notes(page, report);
}
