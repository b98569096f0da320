/*
 * A heap profile: the trend of each band and of their total.
 *
 * To share a scan with other analyses:
 *
 *     struct heap_profile *profile = heap_profile_new(model, &log->scanner.health);
 *     log_run_model(log, model);
 *     log_define_sites(log, profile->censuses->sites);
 *     heap_profile_name_bands(profile, (struct band_choice){});
 */
#pragma once

#include "analysis/bands.h"
#include "model/model.h"

struct heap_profile {
    struct censuses *censuses;
    struct trends *raw;   /* of the log's bands */
    struct trends *total; /* of the whole heap; it also has the censuses' count and times */
    struct trend whole;   /* the same, once the bands have been named */
    struct bands *bands;  /* null until they have been named */
};

/* It observes the model, and costs nothing if the log has no heap profile. */
[[nodiscard]] struct heap_profile *heap_profile_new(struct model *model,
                                                    const struct evl_health *health);

/* One that listens to `censuses`, and owns it, for a pass of its own over `span`. */
[[nodiscard]] struct heap_profile *heap_profile_of(struct censuses *censuses, struct range span);
void heap_profile_free(struct heap_profile *profile);

/*
 * This comes once, after the censuses and the sites' definitions. Regrouped bands are left without
 * trends, which take another pass.
 */
void heap_profile_name_bands(struct heap_profile *profile, struct band_choice choice);

/*
 * Up to `room` of the bands that rose and were still larger near the end, the steepest first. The
 * result is how many there are. See trend_late_growth() and band_location().
 */
size_t heap_profile_fastest_growing(struct heap_profile *profile, const struct named_band **growing,
                                    size_t room);

/* Null if the log does not say. */
static inline struct evl_bytes band_location(const struct named_band *band)
{
    return band->site ? band->site->fields[SITE_LOCATION] : (struct evl_bytes){};
}
