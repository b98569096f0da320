/* A time profile: how many ticks each distinct stack got, and each place in those stacks. */
#pragma once

#include "model/ticks.h"

/* A place that time is charged to. Sites that read the same are one spot. */
struct spot {
    struct evl_bytes key;
    struct evl_bytes label;
    const struct site *site; /* the first such */
    uint32_t index;
    bool is_built_in;
    uint64_t self_ticks;
    uint64_t total_ticks; /* a stack counts once, however often the spot is in it */
};

/* A stack that got ticks, and is not one of the runtime's own. */
struct weighted_stack {
    const struct call_stack *stack;
    uint64_t ticks;
};

struct hotspots {
    struct ticks *ticks;
    GHashTable *caps; /* a set of id_key() that is the caller's; null for all */
    GArray *counts;   /* of ticks, by stack */

    /* These are set by hotspots_finish(). */
    GArray *stacks; /* struct weighted_stack */
    struct named_table spots;
    struct spot **spot_of_site; /* by a site's index */
    uint64_t program_ticks, built_in_ticks;
    uint64_t truncated_ticks;
};

/* Feed its `ticks` through one of their observers, have their sites defined, and then finish. */
[[nodiscard]] struct hotspots *hotspots_new(struct range range, GHashTable *caps);
void hotspots_free(struct hotspots *hotspots);
void hotspots_finish(struct hotspots *hotspots);

/* Depth 0 is the outermost. */
static inline struct spot *spot_at(const struct hotspots *hotspots, const struct call_stack *stack,
                                   size_t depth)
{
    return hotspots->spot_of_site[((const struct site *)stack->sites->pdata[depth])->index];
}

/* Whether `name` is its label, or its module and label with a dot between them. */
bool spot_is_named(const struct spot *spot, const char *name);

/* A spot with some of the ticks. */
struct spot_share {
    const struct spot *spot;
    uint64_t ticks;
};

/* These give arrays of struct spot_share, with the most ticks first. */

enum spot_ranking : uint8_t { RANK_BY_SELF, RANK_BY_TOTAL, RANK_BUILT_INS };
[[nodiscard]] GArray *hotspots_ranked(const struct hotspots *hotspots, enum spot_ranking ranking);

/*
 * The spots that call those with a name directly, or that they call, or those spots themselves.
 * Each has the ticks of the stacks in which it does so.
 */
enum neighbour : int8_t { NEIGHBOUR_CALLER = -1, NEIGHBOUR_SELF, NEIGHBOUR_CALLEE };
[[nodiscard]] GArray *hotspots_neighbours(const struct hotspots *hotspots, const char *name,
                                          enum neighbour neighbour);
