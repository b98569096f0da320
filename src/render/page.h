/* Text for people: headings, aligned tables and paragraphs. */
#pragma once

#include "analysis/report.h"
#include "support/output.h"

struct page {
    struct output *out;
    bool has_colour;
    size_t width;
    bool is_started;
};

enum style : uint8_t { STYLE_PLAIN, STYLE_BOLD, STYLE_DIM, STYLE_GREEN, STYLE_YELLOW, STYLE_RED };

void page_style(struct page *page, enum style style);
void page_styled(struct page *page, enum style style, const char *text);

/* Start a section. `remark`, which may be null, follows the title. */
void page_heading(struct page *page, const char *title, const char *remark);

/*
 * `text` wrapped to the page, with `lead` before the first line and as much space before the rest.
 */
void page_paragraph(struct page *page, enum style style, const char *lead, struct evl_bytes text);

/* A cell as people read it, safe for a terminal. Free it with g_free(). */
[[nodiscard]] char *cell_text(struct cell cell);

/* One character, whose height shows a share. Only 0 is blank. */
const char *level_character(double share);

/* The rows of a table with no heading. */
void page_rows(struct page *page, const struct table *table);

/* A table with its heading and its note; nothing if it has no title, or is empty with nothing to
 * say. */
void page_table(struct page *page, const struct table *table);
void page_notes(struct page *page, const struct report *report);
void page_report(struct page *page, const struct report *report);
