/*
 * One reading of a relation, a row at a time. SQLite pulls rows, and the model pushes facts: so a
 * scan feeds one batch of events, and queues the rows that it gives rise to.
 */
#pragma once

#include "export/relation.h"

struct scan {
    const struct relation *relation;
    const struct input *input;
    struct evl_selection wanted;
    struct row row;
    void *state; /* the relation's own */

    /* What the pass feeds: the model if there is one, and otherwise the observer. */
    struct pass pass;
    bool is_feeding;
    struct model *model;
    const struct observer *observer;
    void *observer_state;

    struct datum *queue;
    size_t queued, taken, capacity; /* in data, not in rows */
    GArray *ids;
    GStringChunk *texts;
    uint64_t rows_made;
    int time_column, cap_column, thread_column;
    struct datum log_name;
};

/*
 * `wanted` narrows the input's filter to rows whose time_ns it has, and to events whose id it has.
 * Unlike the filter's range, it cuts no interval.
 */
[[nodiscard]] struct scan *scan_begin(const struct relation *relation, const struct input *input,
                                      struct evl_selection wanted);
void scan_end(struct scan *scan);

/* Null at the end. The row lasts until the next call. */
const struct row *scan_next(struct scan *scan);

/* At the end: if how the program was run left the relation empty, say so, and give true. */
bool warn_if_not_recorded(const struct scan *scan);

/* The rest is for relations. One of these three starts the pass that fills the queue. */

/* The observer, which may be null, gets the scan as its state. More can be added to the result. */
struct model *scan_feed_model(struct scan *scan, const struct observer *observer);
struct model *scan_feed_model_on(struct scan *scan, const struct observer *observer,
                                 struct evl_selection events);
void scan_feed_observer(struct scan *scan, struct range range, const struct observer *observer,
                        void *state);

/* Every column but `log`. Text has to last as long as the scan, or come from scan_keep(). */
void scan_add_row(struct scan *scan, const struct datum *data, size_t count);

#define ADD_ROW(scan, ...)                                                                         \
    scan_add_row(scan, (struct datum[]){__VA_ARGS__}, COUNT_OF(((struct datum[]){__VA_ARGS__})))

/* A copy of some text that lasts until its row has been read. Null text is null. */
struct datum scan_keep(struct scan *scan, struct evl_bytes text);

/* The columns of a row that covers some time, and their data. */
#define INTERVAL_ATTRIBUTES                                                                        \
    {"time_ns", TYPE_INTEGER, "When it began"}, {"end_ns", TYPE_INTEGER, "When it ended"},         \
        {"duration_ns", TYPE_INTEGER, "The time between them"}
#define INTERVAL_DATA(range)                                                                       \
    number_datum((range).from_ns), number_datum((range).to_ns), number_datum(range_length(range))
