/* The events of a heap profile, as whole censuses of numbered bands. */
#pragma once

#include "model/sites.h"

#include <evlog/evlog.h>

/* What a heap profile is broken down by, as the wire has it. */
enum breakdown : uint32_t {
    BREAKDOWN_UNKNOWN,
    BREAKDOWN_COST_CENTRE,
    BREAKDOWN_MODULE,
    BREAKDOWN_CLOSURE_DESCRIPTION,
    BREAKDOWN_TYPE,
    BREAKDOWN_RETAINER,
    BREAKDOWN_BIOGRAPHY,
    BREAKDOWN_CLOSURE_TYPE,
    BREAKDOWN_INFO_TABLE,
    BREAKDOWN_ERA,
    BREAKDOWN_COUNT,
};

/* What a sample counts the bytes of. */
struct band {
    struct evl_bytes key; /* the sample's label, or its STACK field */
    uint32_t number;
    bool is_stack;
    const struct site *site; /* its info table or innermost cost centre; null for a plain label */
};

struct band_size {
    uint32_t band;
    uint64_t bytes;
};

/* It has each band at most once, and those that it leaves out are empty. */
struct census {
    uint64_t time_ns;
    struct range logged; /* holds its events, which in a biographical profile come much later */
    const struct band_size *sizes;
    size_t count;
};

/* The value of a label of -hi, such as 0x4a10c8; 0 for any other label. */
uint64_t address_of_label(struct evl_bytes label);

uint64_t census_total(const struct census *census);

/* Whoever is told censuses. What it is given lasts for the call. */
struct census_listener {
    void (*tell)(void *state, const struct census *census);
    void *state;
};

/* Adds up a census whose bands may repeat; {} is empty. */
struct census_sum {
    struct band_size *sizes;
    size_t count;

    /* Entries are numbered on from one census to the next, so that `entries` is never cleared. */
    uint64_t earlier_entries;
    uint64_t *entries; /* by band: the number of its latest entry, from 1 */
    size_t band_limit;
};

void census_sum_clear(struct census_sum *sum);
void census_sum_add(struct census_sum *sum, uint32_t band, uint64_t bytes);
void census_sum_free(struct census_sum *sum);

enum { HELD_SAMPLES = 256 };

/*
 * Feed it through CENSUS_OBSERVER, as often as you like: bands keep their numbers from one pass to
 * the next. It tells only the whole censuses in `range`.
 */
struct censuses {
    struct range range;
    struct census_listener listener;

    enum breakdown breakdown;
    bool has_begun;       /* the log has the event that gives the breakdown and the interval */
    uint64_t interval_ns; /* 0 if it is not known */
    GPtrArray *bands;     /* by number, which is the order of first use */
    struct sites *sites;

    /* Censuses in the range that lack a part. Each pass adds to these. */
    uint64_t dropped;
    uint64_t first_dropped_ns;

    bool has_end_events; /* before GHC 8.10, a census ends with the next or with the log */
    bool reaches_log_end;
    const struct evl_health *health;
    struct named_table labels, stacks; /* these own the bands */
    GHashTable *addresses;             /* by a label's value: its band's number, plus 1 */
    struct address_sample {
        uint64_t address, bytes;
    } held[HELD_SAMPLES];
    size_t held_count;
    bool is_open;
    uint64_t begin_offset;
    struct census open;
    struct census_sum sum;
};

/* `health` is that of the log that `ids` are the events of, and has to outlive the result. */
[[nodiscard]] struct censuses *censuses_new(const struct evl_id_set *ids,
                                            const struct evl_health *health);
void censuses_free(struct censuses *censuses);

extern const struct observer CENSUS_OBSERVER;

/* The same without the samples: it tells every census as empty, and needs far fewer events. */
extern const struct observer CENSUS_TIMES_OBSERVER;
