/* A log, and the part of it that is to be exported or queried. */
#pragma once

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
};

static inline bool input_has(const struct input *input, enum evl_id id)
{
    return evl_id_set_has(&input->log->index.ids, id);
}

/* Whether this event's content must stay out of the results. */
static inline bool input_withholds(const struct input *input, enum evl_id id)
{
    return id == EVL_PROGRAM_ENV && !input->includes_env;
}
