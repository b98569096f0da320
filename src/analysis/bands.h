/* The bands of a heap profile as people see them: named, chosen, regrouped and ranked. */
#pragma once

#include "analysis/trends.h"

struct named_band {
    struct evl_bytes name;   /* no other has it, and a NUL follows it */
    const struct site *site; /* null for a plain label or a group */
    uint32_t index;          /* its number in regrouped censuses */
    struct trend trend;
};

/* For where the end of a long name would be cut: base:GHC.Maybe.Just without its package. */
struct evl_bytes band_short_name(const struct named_band *band);

/* {} is every band as the log has it. */
struct band_choice {
    bool is_regrouped;
    enum site_field by;

    /* If set, a band of the log is kept only if its name or a field of its site passes. */
    bool (*matches)(void *pattern, struct evl_bytes text);
    void *pattern;
};

enum band_order : uint8_t {
    ORDER_SIZE, /* integrated over time */
    ORDER_PEAK,
    ORDER_GROWTH,
    ORDER_SLOPE,
    ORDER_FIT,
    ORDER_DEVIATION,
    ORDER_NAME,
};

static constexpr uint32_t NO_BAND = UINT32_MAX;

struct bands {
    struct named_table named;
    GPtrArray *ranked; /* the same, in the order of the last bands_sort() */
    GArray *numbers;   /* by the log's band: the `index` of what it is part of, or NO_BAND */
    size_t undefined;  /* how many of those kept have a site that the log does not define */
    struct census_sum sum;
};

/* This comes after the sites have been defined. The trends are still to be set. */
[[nodiscard]] struct bands *bands_new(const struct censuses *censuses, struct band_choice choice);
void bands_free(struct bands *bands);

/* Whether any of the log's bands has this field to be regrouped by. */
bool censuses_have_field(const struct censuses *censuses, enum site_field field);

/* A census of the log's bands as one of these. It lasts until the next call. */
struct census bands_regroup(struct bands *bands, const struct census *census);

/* Set the trends: from those of the log's bands, which cannot be added up, or of regrouped ones. */
void bands_take_raw_trends(struct bands *bands, const struct trends *trends);
void bands_take_trends(struct bands *bands, const struct trends *trends);

/* The largest first, or names from A to Z. */
void bands_sort(struct bands *bands, enum band_order order, bool is_reversed);
