/* The tables of a heap profile, and of the sizes that stand in for one. */
#pragma once

#include "analysis/heap_profile.h"
#include "analysis/heap_sizes.h"
#include "analysis/report.h"

struct heap_layout {
    /* What the text is about. JSON has the same fields for the first two. */
    enum : uint8_t { HEAP_OVERVIEW, HEAP_GROWTH, HEAP_ONE_CENSUS } question;
    size_t rows;
    const char *(*draw_level)(double share); /* one character of a sparkline */
};

/* The profile as a whole, and then `bands` in their present order. They have to be named. */
void heap_profile_report(const struct heap_profile *profile, struct heap_layout layout,
                         struct report *report);

/* Only a table `bands`, of `band` and `peak_bytes`, the highest first. */
void heap_profile_report_peaks(struct heap_profile *profile, size_t rows, struct report *report);

/* A table `sizes`, and `bands` as absent, with what would record them. */
void heap_sizes_report(const struct heap_sizes *sizes, const struct censuses *censuses,
                       struct heap_layout layout, struct report *report);

/* The caveat on censuses that were left out, if any were. */
void note_dropped_censuses(const struct censuses *censuses, struct report *report);

/* Such as "closure type (-hT)"; null if the log does not say. */
const char *breakdown_title(enum breakdown breakdown);
