/* What a merge must know of a log before it can write anything. */
#pragma once

#include "edit/ids.h"
#include "log/log.h"
#include "model/wall_clock.h"

/* Both ends are included. It is empty if `least` is the greater. */
struct id_range {
    uint64_t least, most;
};

static inline bool id_range_is_empty(struct id_range range)
{
    return range.least > range.most;
}

static inline void id_range_add(struct id_range *range, uint64_t id)
{
    range->least = min_u64(range->least, id);
    range->most = max_u64(range->most, id);
}

/* Unix times in nanoseconds, which a log can push past 64 bits. */
struct survey {
    struct id_range ranges[SPACE_COUNT];
    uint32_t shortest_payload[EVL_ID_COUNT]; /* UINT32_MAX if there is no such event */

    bool has_start_up; /* else it begins in mid-run */
    bool has_wall_clock;
    wide_ns zero_unix_ns; /* when its clock read 0 */

    bool has_process;
    /* If not, the capset for one. Heap events name capset 0, so it is that unless it is taken. */
    uint32_t spare_capset;
};

/* This scans the log to its end. */
struct survey survey_log(struct log *log, struct id_finder *finder);
