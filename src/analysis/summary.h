/* The analyses behind the first screen, sharing one scan. */
#pragma once

#include "analysis/accounting.h"
#include "analysis/totals.h"

struct summary {
    const struct model *model;
    struct totals totals;
    struct accounting accounting;
};

[[nodiscard]] struct summary *summary_new(struct model *model);
void summary_free(struct summary *summary);
void summary_report(const struct summary *summary, struct report *report);
