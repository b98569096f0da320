/* One run of a program, as far as its log has come, and how long its quiet caps are waited for. */
#pragma once

#include "live/activity.h"
#include "live/checkup.h"
#include "live/order.h"
#include "live/profiles.h"

struct vitals_options {
    int64_t wait_us;   /* for how long events are held, for other caps to catch up with them */
    size_t top;        /* rows in each ranked table */
    size_t most_names; /* of thread groups, of spans, of markers and so on */
    struct span_prefixes prefixes;
};

struct vitals {
    const struct vitals_options *options;
    struct evl_id_set declared;
    struct scene scene;
    struct order order;
    struct ledger ledger;
    struct activity activity;
    struct checkup checkup;
    struct profiles profiles;

    int64_t first_event_us, last_news_us;
    bool was_hurried; /* some events were released before the end */
    bool is_finished;

    uint64_t events, late_events;
    uint64_t counts[EVL_ID_COUNT];
    struct roll markers; /* struct named_count */
};

/* The scanner has read a header, and its source keeps its last bytes. Both arguments outlive it. */
[[nodiscard]] struct vitals *vitals_new(struct evl_scanner *scanner,
                                        const struct vitals_options *options);

/* It must have been finished. */
void vitals_free(struct vitals *vitals);

/* What the scanner has just given. */
void vitals_take(struct vitals *vitals, const struct evl_event *events, size_t count,
                 int64_t now_us);
void vitals_take_empty_block(struct vitals *vitals, uint16_t cap, uint64_t end_ns);

/* Call this before the source is given `size` more bytes. */
void vitals_make_room(struct vitals *vitals, size_t size);

/* Release what need wait no longer, and end the stretch that the recent figures are about. */
void vitals_sample(struct vitals *vitals, int64_t now_us);
void vitals_finish(struct vitals *vitals, bool is_complete);

/* A model with the outline, the caps and the identity of the whole run, but no events. */
[[nodiscard]] struct model *vitals_new_model(const struct vitals *vitals);

/* In the four states of the summary. Until the end, only as far as the cap has been heard from. */
struct cap_times vitals_cap_times(const struct vitals *vitals, const struct cap_ledger *lane);
