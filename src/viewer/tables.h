/* A report as the page takes it: with the titles and the units that --json leaves out. */
#pragma once

#include "analysis/report.h"

[[nodiscard]] GBytes *tables_of(const struct report *report);

/* The same, and it frees the report. */
[[nodiscard]] GBytes *finish_panel(struct report *report);
