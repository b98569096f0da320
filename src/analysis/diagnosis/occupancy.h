/*
 * How many caps ran Haskell at once, outside collections. The rules about idle caps all start from
 * this: the time that would be saved if the work were spread over the caps.
 */
#pragma once

#include "analysis/slices.h"
#include "model/model.h"

/* More caps than this that run at once count as this many. */
enum { MOST_RUNNING = 256 };

struct occupancy {
    const struct model *model;
    struct slicing slicing;
    uint64_t last_ns, last_stopped_ns;

    uint64_t running_ns[MOST_RUNNING + 1]; /* by the number of caps that ran */
    uint32_t most_caps;

    /* These are in cap time, while at least one thread had work. */
    struct sliced_time spare; /* caps that ran nothing */
    uint64_t spare_ns;
    uint64_t black_hole_ns; /* those that a thread on a black hole could have used */
    uint64_t queued_ns;     /* those that a runnable thread could have used */
    uint64_t starved_ns;    /* those that had a runnable thread, but no core to run it on */

    uint64_t shared_ns; /* elapsed time when two or more ran */
};

/* Start it before the rules, so that it is up to date when they are told of a change. */
void occupancy_start(struct occupancy *occupancy, struct model *model);

/* Cap time as the elapsed time that using it would save. */
static inline uint64_t as_elapsed(const struct occupancy *occupancy, uint64_t cap_ns)
{
    return cap_ns / max_u64(occupancy->most_caps, 1);
}

/*
 * Whether the machine had too few cores for the caps, which makes caps seem idle or slow to stop.
 */
bool was_short_of_cores(const struct occupancy *occupancy);
