/* The tables of a time profile. */
#pragma once

#include "analysis/hotspots.h"
#include "analysis/report.h"

struct hotspots_layout {
    bool is_from_stack_profiler;
    enum spot_ranking ranking;
    size_t rows;

    bool hides_flat_table; /* from text */

    /* Each of these adds its tables. */
    size_t tree_rows;
    const char *callers_of;
};

void hotspots_report(const struct hotspots *hotspots, struct hotspots_layout layout,
                     struct report *report);
