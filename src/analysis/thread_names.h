/* What threads, groups of threads and their states are called in results. */
#pragma once

#include "analysis/report.h"
#include "model/facts.h"
#include "support/output.h"

/*
 * A label with each number as #, so that request-17 and request-18 are one group. The result lasts
 * until `scratch` is used again.
 */
struct evl_bytes fold_numbers(struct evl_bytes label, struct output *scratch);

/* The same, or a name for the threads that have no label. */
struct evl_bytes group_name(const struct thread *thread, struct output *scratch);

/* Such as `thread 7 "worker"`, for g_free(). */
[[nodiscard]] char *thread_name(uint32_t id, struct evl_bytes label);

struct state_names {
    struct column column;
    const char *phrase; /* such as "blocked on an MVar" */
};

extern const struct state_names THREAD_STATES[THREAD_STATE_COUNT];

/* The time in all the blocked states. */
uint64_t blocked_ns(const struct thread_times *times);
enum thread_state main_state_of(const struct thread_times *times); /* the one with most time */
uint64_t lifetime_ns(const struct thread_times *times);
void thread_times_add(struct thread_times *sum, const struct thread_times *more);
