/*
 * Percentiles of durations in bounded memory: exact for the first few thousand, then within 0.4%.
 */
#pragma once

#include "analysis/report.h"

/* {} is empty. */
struct distribution {
    uint64_t count, total, max;
    uint64_t *values; /* null for one; then the values themselves, and later the buckets' counts */
};

void distribution_free(struct distribution *distribution);
void distribution_add(struct distribution *distribution, uint64_t value);

/* The smallest value that `percent` of all are at or below. There must be one. */
uint64_t distribution_percentile(const struct distribution *distribution, unsigned percent);

/* p50, p90, p99 and the maximum. They are missing if it is empty. */
void add_percentile_columns(struct table *table);
void add_percentile_cells(struct table *table, const struct distribution *distribution);
