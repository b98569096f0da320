/* The report of a run that is being watched, as one screenful. */
#pragma once

#include "render/page.h"

/* Its tables are shortened until it has at most `height` lines, or they can be no shorter. */
void page_watch(struct page *page, const struct report *report, size_t height);
