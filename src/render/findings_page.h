/* Findings as paragraphs. */
#pragma once

#include "render/page.h"

/* The first few, each with its cost and its advice, for the end of the summary. */
void page_top_findings(struct page *page, const struct report *report);

/* All of them, with their evidence, and the report's notes. */
void page_findings(struct page *page, const struct report *report);
