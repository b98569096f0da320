#include "analysis/heap_profile.h"

static void on_census(void *state, const struct census *census)
{
    struct heap_profile *profile = state;
    trends_add(profile->raw, census);
    trends_add_one(profile->total, census->time_ns, census_total(census));
}

struct heap_profile *heap_profile_of(struct censuses *censuses, struct range span)
{
    struct heap_profile *profile = g_new(struct heap_profile, 1);
    *profile = (struct heap_profile){
        .censuses = censuses,
        .raw = trends_new(span),
        .total = trends_new(span),
    };
    censuses->listener = (struct census_listener){on_census, profile};
    return profile;
}

struct heap_profile *heap_profile_new(struct model *model, const struct evl_health *health)
{
    struct censuses *censuses = censuses_new(&model->outline.ids, health);
    censuses->range = model->range;
    /* The model stops soon after its range, perhaps inside a census. */
    censuses->reaches_log_end &=
        model->outline.is_complete && model->range.to_ns >= model->outline.span.to_ns;
    if (evl_id_set_has_class(&model->outline.ids, EVL_CLASS_HEAP_PROFILE))
        model_observe(model, &CENSUS_OBSERVER, censuses);
    return heap_profile_of(censuses, model_span(model));
}

void heap_profile_free(struct heap_profile *profile)
{
    g_clear_pointer(&profile->bands, bands_free);
    g_clear_pointer(&profile->raw, trends_free);
    trends_free(profile->total);
    censuses_free(profile->censuses);
    g_free(profile);
}

void heap_profile_name_bands(struct heap_profile *profile, struct band_choice choice)
{
    trends_finish(profile->raw);
    trends_finish(profile->total);
    profile->whole = trend_of(profile->total, 0);
    profile->bands = bands_new(profile->censuses, choice);
    if (!choice.is_regrouped)
        bands_take_raw_trends(profile->bands, profile->raw);
    g_clear_pointer(&profile->raw, trends_free);
}

size_t heap_profile_fastest_growing(struct heap_profile *profile, const struct named_band **growing,
                                    size_t room)
{
    bands_sort(profile->bands, ORDER_SLOPE, false);
    const GPtrArray *ranked = profile->bands->ranked;
    size_t count = 0;
    for (guint i = 0; i < ranked->len && count < room; i++) {
        const struct named_band *band = ranked->pdata[i];
        if (band->trend.bytes_per_s > 0 && trend_late_growth(&band->trend) > 0)
            growing[count++] = band;
    }
    return count;
}
