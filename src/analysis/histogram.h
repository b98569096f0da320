/* Durations, counted by powers of two. */
#pragma once

#include "analysis/report.h"

enum { HISTOGRAM_POWERS = 64 };

/* {} is empty. */
struct histogram {
    struct {
        uint64_t count, total_ns;
    } powers[HISTOGRAM_POWERS];
};

static inline void histogram_add(struct histogram *histogram, uint64_t length_ns)
{
    int power = HISTOGRAM_POWERS - 1 - __builtin_clzll(length_ns | 1);
    histogram->powers[power].count++;
    histogram->powers[power].total_ns += length_ns;
}

/* Give a new table a row for each power, from the shortest duration to the longest. */
void histogram_report(const struct histogram *histogram, struct table *table);
