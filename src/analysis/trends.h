/* How each band of a run of censuses changes over time, in a fixed space for each band. */
#pragma once

#include "model/censuses.h"

#include <math.h>

enum { TREND_LEVELS = 16 };

struct trend {
    uint64_t peak_bytes, peak_ns;
    uint64_t first_bytes, last_bytes; /* in the first and the last census */
    double byte_seconds;              /* the area under straight lines between the censuses */
    double deviation_bytes;           /* the standard deviation over all the censuses */

    /* The least-squares line. Both are NaN without two times, and `fit` for a constant band too. */
    double bytes_per_s;
    double fit; /* R² */

    float levels[TREND_LEVELS]; /* the most in each slice of the span, as a share of the peak */
};

/* Negative if it shrank. */
static inline double trend_growth(const struct trend *trend)
{
    return (double)sub_capped(trend->last_bytes, trend->first_bytes) -
           (double)sub_capped(trend->first_bytes, trend->last_bytes);
}

/* The same, up to its most in the last eighth of the span: a census at exit finds a leak gone. */
static inline double trend_late_growth(const struct trend *trend)
{
    double level = MAX(trend->levels[TREND_LEVELS - 2], trend->levels[TREND_LEVELS - 1]);
    return round(level * (double)trend->peak_bytes) - (double)trend->first_bytes;
}

struct trends {
    struct range span; /* that the levels divide */
    uint64_t census_count;
    uint64_t first_ns, last_ns;

    GArray *sums; /* by band */
    bool level_is_used[TREND_LEVELS];
    double sum_x, sum_xx; /* x is seconds since the first census */

    /* A census is weighted by the gaps on both of its sides, so it waits for the next one. */
    GArray *waiting;
    uint64_t gap_before_ns;
};

[[nodiscard]] struct trends *trends_new(struct range span);
void trends_free(struct trends *trends);

/* Censuses come in time order. */
void trends_add(struct trends *trends, const struct census *census);

/* For trends with a single band, number 0. */
void trends_add_one(struct trends *trends, uint64_t time_ns, uint64_t bytes);

/* This comes after the last census, and before trend_of(). */
void trends_finish(struct trends *trends);
struct trend trend_of(const struct trends *trends, uint32_t band);
