/* A chart of sizes over time as an SVG picture, with no script and no outside reference. */
#pragma once

#include "analysis/heap_chart.h"
#include "support/output.h"

void print_chart_svg(struct output *out, const struct chart *chart, struct evl_bytes title,
                     const char *subtitle);
