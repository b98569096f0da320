/* Where the time went: every nanosecond of every cap, in exactly one state. */
#pragma once

#include "analysis/report.h"
#include "analysis/slices.h"
#include "model/model.h"

struct cap_times {
    uint64_t ns[CAP_STATE_COUNT];
    uint64_t disabled_ns; /* the part of idle time when the cap was disabled or did not exist */
};

/* Count some of an interval's time, in an array of struct cap_times by a cap's index. */
static inline void cap_times_count(GArray *caps, const struct cap_interval *interval,
                                   uint64_t length_ns)
{
    const struct cap *cap = interval->cap;
    if (UNLIKELY(cap->index >= caps->len))
        g_array_set_size(caps, (guint)cap->index + 1);
    struct cap_times *times = &g_array_index(caps, struct cap_times, cap->index);
    times->ns[interval->state] += length_ns;
    if (UNLIKELY(!cap->is_enabled && interval->state == CAP_IDLE))
        times->disabled_ns += length_ns;
}

struct accounting {
    const struct model *model;
    struct slicing slicing;
    GArray *caps; /* struct cap_times, by a cap's index */
    struct sliced_time activity[CAP_STATE_COUNT];
};

void accounting_start(struct accounting *accounting, struct model *model);
void accounting_free(struct accounting *accounting);

/* Add a cap's times from another stretch of the same log. They do not show in the activity. */
void accounting_add(struct accounting *accounting, const struct cap *cap, struct cap_times more);

struct cap_times accounting_of_cap(const struct accounting *accounting, const struct cap *cap);
struct cap_times accounting_total(const struct accounting *accounting);
void accounting_report(const struct accounting *accounting, struct report *report);

/* The same without the activity over time. */
void accounting_report_totals(const struct accounting *accounting, struct report *report);

/* The key and the title of each state. */
extern const struct column CAP_STATE_COLUMNS[CAP_STATE_COUNT];
