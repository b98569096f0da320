/* A log that is being written. Events keep the order in which they are added. */
#pragma once

#include "edit/catalogue.h"
#include "support/output.h"

struct draft {
    struct output *out;
    struct catalogue catalogue;

    /* The open block. A change of cap ends it. */
    uint8_t *block, *at;
    uint16_t cap;
    uint64_t earliest_ns, latest_ns;
};

/* When, and on which cap, an event goes. */
struct stamp {
    uint64_t time_ns;
    uint16_t cap;
};

static inline struct stamp stamp_of(const struct evl_event *event)
{
    return (struct stamp){event->time_ns, event->cap};
}

/* This writes the header, and takes over the catalogue. */
struct draft draft_begin(struct output *out, struct catalogue catalogue);
void draft_end(struct draft *draft);

/* Add an input's event, and return its new payload, which may be changed until the next call. */
uint8_t *draft_copy(struct draft *draft, const struct evl_event *event, struct stamp stamp);

/* The first `count` fields of an event, and the bytes after them. */
struct fields {
    enum evl_id id;
    size_t count;
    struct evl_value values[EVL_MAX_FIELDS];
    struct evl_bytes extra;
};

/* The event must not be an unknown one. */
struct fields fields_of(const struct evl_event *event);

/* Add an event from its fields. The catalogue must have its type, with no quirk. */
uint8_t *draft_compose(struct draft *draft, const struct fields *fields, struct stamp stamp);
