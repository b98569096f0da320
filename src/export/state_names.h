/* What states are called in exports: the keys of the commands' JSON, without their _ns. */
#pragma once

#include "analysis/thread_names.h"

static inline struct evl_bytes thread_state_name(enum thread_state state)
{
    struct evl_bytes key = bytes_of(THREAD_STATES[state].column.key);
    return (struct evl_bytes){key.data, key.size - strlen("_ns")};
}

static inline struct evl_bytes cap_state_name(enum cap_state state)
{
    static const char *const names[CAP_STATE_COUNT] = {[CAP_RUNNING] = "running",
                                                       [CAP_COLLECTING] = "collecting",
                                                       [CAP_WAITING] = "gc_wait",
                                                       [CAP_IDLE] = "idle"};
    return bytes_of(names[state]);
}

static inline struct evl_bytes heap_sample_name(const struct heap_sample *sample)
{
    static const char *const names[] = {[HEAP_ALLOCATED] = "allocated",
                                        [HEAP_LIVE] = "live",
                                        [HEAP_BLOCKS] = "blocks",
                                        [HEAP_SIZE] = "heap"};
    return bytes_of(names[sample->kind]);
}
