#include "select/censuses.h"

#include "log/gaps.h"
#include "log/passes.h"

struct censuses *censuses_of_log(const struct log *log)
{
    struct censuses *censuses = censuses_new(&log->index.ids, &log->scanner.health);
    censuses->reaches_log_end = !(log_gaps(log) & GAP_AT_END);
    return censuses;
}

static struct census_extent extent_of(const struct census *census)
{
    return (struct census_extent){1, {census->time_ns, census->time_ns}, census->logged};
}

static void widen(void *state, const struct census *census)
{
    struct census_extent *extent = state;
    if (extent->count == 0) {
        *extent = extent_of(census);
        return;
    }
    extent->count++;
    extent->times.from_ns = min_u64(extent->times.from_ns, census->time_ns);
    extent->times.to_ns = max_u64(extent->times.to_ns, census->time_ns);
    extent->logged.to_ns = census->logged.to_ns;
}

static void survey(struct log *log, struct censuses *censuses, struct range range,
                   struct census_listener listener)
{
    censuses->range = range;
    censuses->listener = listener;
    censuses->dropped = 0;
    log_run_observer(log, ALL_TIME, &CENSUS_TIMES_OBSERVER, censuses);
}

struct census_extent find_censuses(struct log *log, struct censuses *censuses, struct range range)
{
    struct census_extent extent = {};
    survey(log, censuses, range, (struct census_listener){widen, &extent});
    return extent;
}

struct search {
    uint64_t time_ns;
    uint64_t distance_ns;
    struct census_extent nearest;
};

static void keep_nearest(void *state, const struct census *census)
{
    struct search *search = state;
    uint64_t distance_ns =
        max_u64(census->time_ns, search->time_ns) - min_u64(census->time_ns, search->time_ns);
    if (distance_ns <= search->distance_ns) {
        search->distance_ns = distance_ns;
        search->nearest = extent_of(census);
    }
}

struct census_extent find_census_at(struct log *log, struct censuses *censuses, uint64_t time_ns)
{
    struct search search = {.time_ns = time_ns, .distance_ns = UINT64_MAX};
    survey(log, censuses, ALL_TIME, (struct census_listener){keep_nearest, &search});
    return search.nearest;
}

static void read_censuses(struct log *log, struct censuses *censuses, struct census_extent extent)
{
    if (extent.count == 0)
        return;
    /* The survey has counted the cut ones already, and this pass may cut one more at its end. */
    struct censuses surveyed = *censuses;
    censuses->range = (struct range){extent.times.from_ns, add_capped(extent.times.to_ns, 1)};
    censuses->reaches_log_end &= extent.logged.to_ns == UINT64_MAX;
    log_run_observer(log, extent.logged, &CENSUS_OBSERVER, censuses);
    censuses->dropped = surveyed.dropped;
    censuses->first_dropped_ns = surveyed.first_dropped_ns;
}

struct heap_profile *read_heap_profile(struct log *log, struct censuses *censuses,
                                       struct census_extent extent)
{
    struct heap_profile *profile = heap_profile_of(censuses, extent.times);
    read_censuses(log, censuses, extent);
    log_define_sites(log, censuses->sites);
    return profile;
}

struct replay {
    struct bands *bands;
    struct census_listener listener;
};

static void tell_regrouped(void *state, const struct census *census)
{
    const struct replay *replay = state;
    struct census regrouped = bands_regroup(replay->bands, census);
    replay->listener.tell(replay->listener.state, &regrouped);
}

void replay_censuses(struct log *log, struct heap_profile *profile, struct census_extent extent,
                     struct census_listener listener)
{
    struct replay replay = {profile->bands, listener};
    profile->censuses->listener = (struct census_listener){tell_regrouped, &replay};
    read_censuses(log, profile->censuses, extent);
    profile->censuses->listener = (struct census_listener){};
}

static void add_to_trends(void *trends, const struct census *census)
{
    trends_add(trends, census);
}

void choose_bands(struct log *log, struct heap_profile *profile, struct census_extent extent,
                  struct band_choice choice)
{
    heap_profile_name_bands(profile, choice);
    if (!choice.is_regrouped)
        return;
    struct trends *trends = trends_new(extent.times);
    replay_censuses(log, profile, extent, (struct census_listener){add_to_trends, trends});
    trends_finish(trends);
    bands_take_trends(profile->bands, trends);
    trends_free(trends);
}
