/* Sizes over time, thinned to what a chart can show. */
#pragma once

#include "analysis/bands.h"

enum { CHART_COLUMNS = 640 };

struct chart_point {
    bool is_set;
    uint64_t time_ns;
    uint64_t bytes;
};

struct chart_series {
    struct evl_bytes name;
    bool is_rest; /* the sum of the bands that have no series of their own */
    struct chart_point points[CHART_COLUMNS];
};

struct chart_marker {
    uint64_t time_ns;
    struct evl_bytes text; /* null if its column has no marker */
};

/*
 * Each column keeps the largest census that falls in it, so that no peak is lost. In a stacked
 * chart all series have points at the same times.
 */
struct chart {
    bool is_stacked;
    struct range span;
    struct chart_series *series;
    size_t series_count;
    struct chart_marker markers[CHART_COLUMNS]; /* the first of each column */

    uint32_t *series_of; /* by band */
    uint64_t totals[CHART_COLUMNS];
};

/* The first `count` of the ranked bands, and the rest as one. Its censuses are regrouped ones. */
[[nodiscard]] struct chart *chart_of_bands(const struct bands *bands, size_t count,
                                           struct range span);

/* A line for each name. Its censuses have one band each, which is a position among the names. */
[[nodiscard]] struct chart *chart_of_lines(const char *const *names, size_t count,
                                           struct range span);
void chart_free(struct chart *chart);

struct census_listener chart_listener(struct chart *chart);

/* Its state is a chart, which gets the log's markers. */
extern const struct observer CHART_MARKER_OBSERVER;
