/*
 * A rule looks for one cause. It reports a finding only if it can put a cost on it, and the cost is
 * worth acting on: a false alarm is worse than silence.
 */
#pragma once

#include "analysis/diagnosis/occupancy.h"
#include "analysis/heap_profile.h"
#include "analysis/thread_names.h"
#include "analysis/totals.h"
#include "support/units.h"

/* In the order in which they conclude, so that a rule can defer to a deeper cause. */
enum cause : uint8_t {
    GC_SYNC_STALL,
    PARALLEL_GC_IMBALANCE,
    SMALL_NURSERY,
    THREAD_LEAK,
    HEAP_GROWTH,
    LONG_GC_PAUSE,
    SPARKS_TOO_FINE,
    BLACK_HOLE_CONTENTION,
    LOCK_CONTENTION,
    LOAD_IMBALANCE,
    CAUSE_COUNT,
};

/* Its texts belong to the report. */
struct finding {
    uint64_t cost_ns;    /* of elapsed time */
    uint64_t cost_bytes; /* of memory */
    struct range range;
    const char *threads; /* those involved; may be null */
    const char *evidence;
    const char *advice;
    const char *rts_flags; /* those that the advice names first; may be null */
};

/* What every rule may draw on. */
struct case_file {
    const struct model *model;
    const struct totals *totals;
    struct heap_profile *profile;
    const struct occupancy *occupancy;
    struct slicing slicing;

    /* These are set when the rules conclude. */
    struct report *report;
    const struct process *process;
    uint64_t elapsed_ns;
    bool has_all_caps; /* no cap's events were lost, so an idle cap was really idle */
    const struct finding *found[CAUSE_COUNT]; /* null unless an earlier rule found it */
};

struct rule {
    const char *id;
    const char *title;

    /* The state starts as zeros, with a pointer to the case file as its first member. */
    size_t state_size;
    void (*start)(void *state, struct model *model); /* may be null, as may `clear` */
    void (*clear)(void *state);
    bool (*conclude)(void *state, const struct case_file *file, struct finding *finding);
};

extern const struct rule GC_SYNC_STALL_RULE, PARALLEL_GC_IMBALANCE_RULE, SMALL_NURSERY_RULE;
extern const struct rule THREAD_LEAK_RULE, HEAP_GROWTH_RULE, LONG_GC_PAUSE_RULE;
extern const struct rule SPARKS_TOO_FINE_RULE, BLACK_HOLE_CONTENTION_RULE, LOCK_CONTENTION_RULE;
extern const struct rule LOAD_IMBALANCE_RULE;

/* Less of the run than this is not worth a change to the program. */
static constexpr double NOTABLE_SHARE = 0.1;

/* Some idle time comes with any parallel program, so it takes more of it. */
static constexpr double NOTABLE_IDLE_SHARE = 0.2;

/* Start-up and the operating system's scheduler alone can cost this much. */
static constexpr uint64_t NOISE_NS = 20 * NS_PER_MS;

static inline bool is_notable(const struct case_file *file, uint64_t cost_ns, double least_share)
{
    return cost_ns >= NOISE_NS && share_of(cost_ns, file->elapsed_ns) >= least_share;
}

/* Whether the program's arguments have an RTS flag that starts like this. */
bool was_run_with(const struct case_file *file, const char *flag);

/* The thread with the largest amount of something; {} is none. */
struct culprit {
    uint64_t amount;
    char *name;
};

void culprit_offer(struct culprit *culprit, const struct thread *thread, uint64_t amount);

/* Its name, as a text of the report; or null. */
const char *culprit_name(const struct culprit *culprit, const struct case_file *file);
