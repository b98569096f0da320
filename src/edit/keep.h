/*
 * Which events a cut keeps: those that the filter lets through, and those that they need to make
 * sense. A thread needs its creation and label, a run its stop, a sample its definitions.
 */
#pragma once

#include "edit/ids.h"
#include "select/filter.h"

struct keep {
    const struct filter *filter;
    struct id_finder *finder;
    uint8_t *marks;                 /* a bit for each event, by its offset */
    GHashTable *named[SPACE_COUNT]; /* the ids in kept events whose definitions are needed */
};

struct keep keep_new(struct log *log, const struct filter *filter);
void keep_free(struct keep *keep);

/* Offset 0, where no event is, stands for an event that the log does not have. */
void keep_mark(struct keep *keep, uint64_t offset);
bool keep_is_marked(const struct keep *keep, uint64_t offset);

/* Ask for the definitions of the ids in an event. */
void keep_definitions_for(struct keep *keep, const struct evl_event *event);

/* Whether an event is marked, is a definition that was asked for, or says whose log this is. */
bool keep_has(const struct keep *keep, const struct evl_event *event);

/* The types of the events that may be kept although they come after the range. */
struct evl_id_set keep_late_ids(void);
