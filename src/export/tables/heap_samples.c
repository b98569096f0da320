#include "export/censuses.h"
#include "export/scan.h"

static const struct attribute SAMPLE_ATTRIBUTES[] = {
    LOG_ATTRIBUTE,
    {"time_ns", TYPE_INTEGER, "The time of its census"},
    {"band", TYPE_TEXT, "As `evlog heap` names it"},
    {"bytes", TYPE_INTEGER},
    {"module", TYPE_TEXT, "Of its info table or innermost cost centre"},
    {"location", TYPE_TEXT, "The same"},
    {"haskell_type", TYPE_TEXT, "Of its info table"},
};

static void on_census(void *state, const struct census *raw)
{
    static const struct site nowhere = {};
    struct scan *scan = state;
    struct bands *bands = ((struct heap_profile *)scan->state)->bands;
    struct census census = bands_regroup(bands, raw);
    for (size_t i = 0; i < census.count; i++) {
        const struct named_band *band = bands->named.items->pdata[census.sizes[i].band];
        const struct evl_bytes *fields = (band->site ? band->site : &nowhere)->fields;
        ADD_ROW(scan, number_datum(census.time_ns), text_datum(band->name),
                number_datum(census.sizes[i].bytes), text_datum(fields[SITE_MODULE]),
                text_datum(fields[SITE_LOCATION]), text_datum(fields[SITE_TYPE]));
    }
}

/* A band's name depends on all the others, so they are read once before the first row. */
static void begin(struct scan *scan)
{
    struct census_extent extent;
    struct heap_profile *profile = read_named_bands(scan->input, nullptr, &extent);
    if (!profile)
        return;
    scan->state = profile;
    profile->censuses->listener = (struct census_listener){on_census, scan};
    scan_feed_observer(scan, extent.logged, &CENSUS_OBSERVER, profile->censuses);
}

static void end(struct scan *scan)
{
    if (scan->state)
        heap_profile_free(scan->state);
}

const struct relation HEAP_SAMPLES_RELATION = {
    .name = "heap_samples",
    .purpose = "The size of each band in each whole census of a heap profile",
    ATTRIBUTES(SAMPLE_ATTRIBUTES),
    .recorded_by = EVL_CLASS_HEAP_PROFILE,
    .begin = begin,
    .end = end,
};
