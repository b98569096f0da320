/*
 * The figures that need no order among the caps: running and collecting time, allocation,
 * collections and sparks. Each cap has a lane with a model of its own, which takes its events as
 * they arrive. So these figures wait for no quiet cap, and are exact however late a cap flushes.
 */
#pragma once

#include "analysis/accounting.h"
#include "analysis/heap_sizes.h"
#include "analysis/totals.h"
#include "live/scene.h"
#include "live/tallies.h"

/* What a cap did in some stretch of its own time. */
struct lane_work {
    struct range range;
    uint64_t
        ns[CAP_STATE_COUNT]; /* as the cap sees it: it idles in a collection that it sits out */
    uint64_t allocated_bytes;
};

/* A cap's first running total. It counts only if the log turns out to begin with the program. */
struct opening {
    bool is_known;
    uint64_t time_ns;
    struct heap_sample heap;
    struct spark_sample sparks;
};

struct cap_ledger {
    struct ledger *ledger;
    uint16_t number;
    struct model *model;
    bool is_named;      /* by an event, and not only by empty blocks */
    uint64_t latest_ns; /* of its events */
    uint64_t floor_ns;  /* of the last that changed its state */
    struct opening first_allocation, first_sparks;

    struct lane_work told;   /* of the intervals that have ended */
    struct lane_work marked; /* all of it, at the last sample */
    struct lane_work recent; /* between the last two samples that had news of it */

    /*
     * Waiting for other caps shows only in time order. Where that lacks a cap, its own view serves.
     */
    uint64_t rejoined_ns;
    uint64_t gc_wait_ns, disabled_ns;
};

struct gauge {
    bool is_known;
    uint64_t time_ns, value;
};

enum megablocks : uint8_t {
    MEGABLOCKS_CURRENT,
    MEGABLOCKS_NEEDED,
    MEGABLOCKS_RETURNED,
    MEGABLOCKS_COUNT
};

/* Pauses are kept by generation, and then for the non-moving collector's syncs. */
enum { SYNC_PAUSES = MAX_GENERATIONS, PAUSE_KIND_COUNT };

struct ledger {
    struct scene *scene;
    GPtrArray *lanes; /* by ascending cap */
    struct cap_ledger **lanes_by_number;
    struct model *syncs;

    struct totals totals; /* without the openings */
    struct gauge sizes[SIZE_KIND_COUNT], megablocks[MEGABLOCKS_COUNT];
    struct lengths pauses[PAUSE_KIND_COUNT];
    struct distribution new_pauses, recent_pauses;
};

/* It must stay where it is. */
void ledger_init(struct ledger *ledger, struct scene *scene);
void ledger_free(struct ledger *ledger);

/* Null for no cap, and past the limit. */
struct cap_ledger *ledger_lane(struct ledger *ledger, uint16_t cap);

/* Events of the lane's cap, in file order. `declared` are the ids in their header. */
void lane_take(struct cap_ledger *lane, const struct evl_event *events, size_t count,
               const struct evl_id_set *declared);

/* The cap has nothing more to say of the time before this. */
void lane_hear(struct cap_ledger *lane, uint64_t time_ns);

/* Until when no more events are to be expected of it. */
uint64_t lane_settled_ns(const struct cap_ledger *lane);

/* From the start of the run, for as far as it has been heard from. */
struct lane_work lane_work(const struct cap_ledger *lane);

/* An event of any cap, or of none, that may be about more than its own. */
void ledger_take_shared(struct ledger *ledger, const struct evl_event *event);

/* End the stretch that the `recent` figures are about. */
void ledger_sample(struct ledger *ledger);
void ledger_finish(struct ledger *ledger);

/* With the openings, if `model`, a model of the whole run, says that they count. */
void ledger_totals(const struct ledger *ledger, const struct model *model, struct totals *totals);
uint64_t lane_allocated_bytes(const struct cap_ledger *lane, const struct model *model);
