/* A log, and the part of it that is to be exported or queried. */
#pragma once

#include "analysis/report.h"
#include "model/span_messages.h"
#include "select/filter.h"
#include "select/ticks.h"

struct input {
    struct log *log; /* sorted */
    char *name;      /* what the column `log` calls it; valid UTF-8 */
    struct filter filter;
    struct span_prefixes prefixes;
    enum tick_source tick_source;
    bool includes_env;
    GHashTable *warnings; /* a set of those that were given, since a log is read many times */
};

/* Rows and profiles have no place for a caveat, so it is a warning. Each is given once. */
void input_warn(const struct input *input, const char *caveat);
void input_warn_of_notes(const struct input *input, const struct report *report);

static inline bool input_has(const struct input *input, enum evl_id id)
{
    return evl_id_set_has(&input->log->index.ids, id);
}

/* Whether this event's content must stay out of the results. */
static inline bool input_withholds(const struct input *input, enum evl_id id)
{
    return id == EVL_PROGRAM_ENV && !input->includes_env;
}
