#include "live/profiles.h"

#include "support/limits.h"

static int largest_first(const void *a, const void *b)
{
    return compare_u64(((const struct live_band *)b)->bytes, ((const struct live_band *)a)->bytes);
}

static void on_census(void *state, const struct census *census)
{
    struct profiles *profiles = state;
    g_array_set_size(profiles->unnamed, 0);
    g_array_append_vals(profiles->unnamed, census->sizes, (guint)census->count);
    profiles->census_count++;
    profiles->census_ns = census->time_ns;
}

void profiles_name_bands(struct profiles *profiles)
{
    if (profiles->named_count == profiles->census_count)
        return;
    profiles->named_count = profiles->census_count;
    if (!profiles->bands || profiles->bands->numbers->len < profiles->censuses->bands->len) {
        g_clear_pointer(&profiles->bands, bands_free);
        profiles->bands = bands_new(profiles->censuses, (struct band_choice){});
    }
    struct census census = {.sizes = (struct band_size *)profiles->unnamed->data,
                            .count = profiles->unnamed->len};
    struct census named = bands_regroup(profiles->bands, &census);
    g_array_set_size(profiles->latest, 0);
    for (const struct band_size *size = named.sizes; size < named.sizes + named.count; size++) {
        struct live_band band = {profiles->bands->named.items->pdata[size->band], size->bytes};
        g_array_append_val(profiles->latest, band);
    }
    g_array_sort(profiles->latest, largest_first);
}

static struct named_count *place_of(struct profiles *profiles, const struct call_stack *stack)
{
    const struct site *site = stack->sites->pdata[stack->sites->len - 1];
    const char *said =
        site->kind == SITE_ANNOTATION ? annotation_name(profiles->ticks, site) : nullptr;
    if (said && *said)
        return roll_get(&profiles->places, bytes_of(said));
    const uint8_t *module = site->fields[SITE_MODULE].data;
    g_autofree char *name = g_strdup_printf("%s%s%s", module ? (const char *)module : "",
                                            module ? "." : "", site->fields[SITE_NAME].data);
    return roll_get(&profiles->places, bytes_of(name));
}

static void on_tick(void *state, const struct tick *tick)
{
    struct profiles *profiles = state;
    if (tick->stack == profiles->by_stack->len)
        g_ptr_array_add(profiles->by_stack,
                        place_of(profiles, profiles->ticks->stacks.items->pdata[tick->stack]));
    ((struct named_count *)profiles->by_stack->pdata[tick->stack])->count++;
    char cap[DECIMAL_ROOM];
    *write_decimal(cap, tick->cap) = '\0';
    ((struct named_count *)roll_get(&profiles->caps, bytes_of(cap)))->count++;
}

void profiles_init(struct profiles *profiles, const struct evl_id_set *declared,
                   const struct evl_health *health, size_t most_names)
{
    *profiles = (struct profiles){
        .censuses = censuses_new(declared, health),
        .unnamed = g_array_new(false, false, sizeof(struct band_size)),
        .latest = g_array_new(false, false, sizeof(struct live_band)),
        .ticks = ticks_new(ALL_TIME),
        .places = roll_new(sizeof(struct named_count), nullptr, most_names),
        .by_stack = g_ptr_array_new(),
        .caps = roll_new(sizeof(struct named_count), nullptr, limit_values[LIMIT_CAPS]),
    };
    profiles->censuses->listener = (struct census_listener){on_census, profiles};
    profiles->ticks->tell = on_tick;
    profiles->ticks->state = profiles;
    /* A program can define a million info tables, so the two share them. */
    sites_free(profiles->ticks->sites);
    profiles->ticks->sites = profiles->censuses->sites;
}

void profiles_free(struct profiles *profiles)
{
    g_clear_pointer(&profiles->bands, bands_free);
    profiles->ticks->sites = sites_new();
    ticks_free(profiles->ticks);
    censuses_free(profiles->censuses);
    g_array_unref(profiles->unnamed);
    g_array_unref(profiles->latest);
    roll_free(&profiles->places);
    g_ptr_array_unref(profiles->by_stack);
    roll_free(&profiles->caps);
}

static void offer(const struct observer *observer, void *state, const struct evl_event *event)
{
    for (size_t i = 0; i < observer->event_id_count; i++) {
        if (observer->event_ids[i] == event->id)
            observer->event(state, event);
    }
}

void profiles_take(struct profiles *profiles, const struct evl_event *event)
{
    /* No later pass can come back for a definition, so every one is kept. */
    struct sites *sites = profiles->censuses->sites;
    if (event->id == EVL_HEAP_PROF_COST_CENTRE)
        sites_get(sites, SITE_COST_CENTRE, evl_decode_heap_prof_cost_centre(event).cc);
    if (event->id == EVL_IPE)
        sites_get(sites, SITE_INFO_TABLE, evl_decode_ipe(event).info);
    sites_define(sites, event);

    offer(&CENSUS_OBSERVER, profiles->censuses, event);
    offer(&COST_CENTRE_TICK_OBSERVER, profiles->ticks, event);
    offer(&STACK_PROFILER_OBSERVER, profiles->ticks, event);
}
