/*
 * The figures that need the caps' events in time order: threads, spans, and waiting for other caps.
 *
 * Late events cannot join that order. Each stretch of them goes to a model of its own, which
 * measures what lies wholly within it. A span that a gap could have touched is only counted.
 */
#pragma once

#include "analysis/ranking.h"
#include "live/ledger.h"
#include "model/spans.h"

struct thread_group {
    struct evl_bytes name;
    struct thread_times times;
};

struct span_kind {
    struct evl_bytes name;
    struct lengths lengths;
};

struct busy_thread {
    struct ranked ranked; /* its running time and its label */
    uint32_t id;
    enum thread_state state;
};

struct activity {
    struct ledger *ledger;
    struct span_prefixes prefixes;
    size_t top;
    struct timeline *on_time, *late; /* either may be null */
    bool lacks_spans;                /* `on_time` has missed messages that start or stop them */
    bool is_ending;                  /* no more events will come, so no cap is merely quiet */
    bool lacks_waits;                /* some of a cap's waiting may have gone uncounted */

    struct roll groups, spans;
    uint64_t unmeasured_spans;

    struct ranking busy, recent_busy;
    struct range recent; /* what `recent_busy` is about */
    uint64_t sampled_ns;
    struct output scratch;
};

/* It must stay where it is. `most_names` bounds the groups and the spans. */
void activity_init(struct activity *activity, struct ledger *ledger, struct span_prefixes prefixes,
                   size_t top, size_t most_names);
void activity_free(struct activity *activity);

/* This comes before each run of events in time order, which starts at `from_ns`. */
void activity_prepare(struct activity *activity, uint64_t from_ns);
void activity_take(struct activity *activity, const struct evl_event *events, size_t count);
void activity_take_late(struct activity *activity, const struct evl_event *event);

/* The model of the events that came on time, or null. */
const struct model *activity_model(const struct activity *activity);

void activity_sample(struct activity *activity);
void activity_finish(struct activity *activity);
