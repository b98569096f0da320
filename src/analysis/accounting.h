/* Where the time went: every nanosecond of every cap, in exactly one state. */
#pragma once

#include "analysis/report.h"
#include "analysis/slices.h"
#include "model/model.h"

struct cap_times {
    uint64_t ns[CAP_STATE_COUNT];
    uint64_t disabled_ns; /* the part of idle time when the cap was disabled or did not exist */
};

struct accounting {
    const struct model *model;
    struct slicing slicing;
    GArray *caps; /* struct cap_times, by a cap's index */
    struct sliced_time activity[CAP_STATE_COUNT];
};

void accounting_start(struct accounting *accounting, struct model *model);
void accounting_free(struct accounting *accounting);

struct cap_times accounting_of_cap(const struct accounting *accounting, const struct cap *cap);
struct cap_times accounting_total(const struct accounting *accounting);
void accounting_report(const struct accounting *accounting, struct report *report);

/* The key and the title of each state. */
extern const struct column CAP_STATE_COLUMNS[CAP_STATE_COUNT];
