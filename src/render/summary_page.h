/* The report of SUMMARY_ANALYSIS, on one screen. */
#pragma once

#include "render/page.h"

void page_summary(struct page *page, const struct report *report);
