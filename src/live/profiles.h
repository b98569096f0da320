/*
 * The latest heap census, and the samples of a time profile. One buffer holds each, in time order.
 */
#pragma once

#include "analysis/bands.h"
#include "live/tallies.h"
#include "model/ticks.h"

struct live_band {
    const struct named_band *band;
    uint64_t bytes;
};

struct profiles {
    struct censuses *censuses;
    struct bands *bands;
    uint64_t census_count, census_ns;
    GArray *unnamed;      /* struct band_size, of the last census */
    GArray *latest;       /* struct live_band, the largest first, as of profiles_name_bands() */
    uint64_t named_count; /* `census_count` at that time */

    struct ticks *ticks;
    struct roll places;  /* struct named_count, by a sample's innermost site */
    GPtrArray *by_stack; /* the same items */
    struct roll caps;    /* the same, by its cap */
};

/* It must stay where it is. `declared` are the ids in the log's header. */
void profiles_init(struct profiles *profiles, const struct evl_id_set *declared,
                   const struct evl_health *health, size_t most_names);
void profiles_free(struct profiles *profiles);

/* A new band can rename all the others, so this is done for each report and not each census. */
void profiles_name_bands(struct profiles *profiles);

/* Any event, as it arrives. */
void profiles_take(struct profiles *profiles, const struct evl_event *event);
