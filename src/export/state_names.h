/* What states are called in exports: the keys of the commands' JSON, without their _ns. */
#pragma once

#include "analysis/accounting.h"
#include "analysis/thread_names.h"

static inline struct evl_bytes name_in(const struct column *column)
{
    struct evl_bytes key = bytes_of(column->key);
    return (struct evl_bytes){key.data, key.size - strlen("_ns")};
}

static inline struct evl_bytes thread_state_name(enum thread_state state)
{
    return name_in(&THREAD_STATES[state].column);
}

static inline struct evl_bytes cap_state_name(enum cap_state state)
{
    return name_in(&CAP_STATE_COLUMNS[state]);
}

static inline struct evl_bytes heap_sample_name(const struct heap_sample *sample)
{
    static const char *const names[] = {[HEAP_ALLOCATED] = "allocated",
                                        [HEAP_LIVE] = "live",
                                        [HEAP_BLOCKS] = "blocks",
                                        [HEAP_SIZE] = "heap"};
    return bytes_of(names[sample->kind]);
}
