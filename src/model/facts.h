/* The things that the model knows of, and the facts that it tells its observers. */
#pragma once

#include "schema/schema.h"
#include "support/containers.h"

/* From `from_ns` up to, but not including, `to_ns`. */
struct range {
    uint64_t from_ns, to_ns;
};

static constexpr struct range ALL_TIME = {0, UINT64_MAX};

static inline bool range_has(struct range range, uint64_t time_ns)
{
    return time_ns >= range.from_ns && (time_ns < range.to_ns || range.to_ns == UINT64_MAX);
}

static inline uint64_t range_clamp(struct range range, uint64_t time_ns)
{
    return min_u64(max_u64(time_ns, range.from_ns), range.to_ns);
}

static inline uint64_t range_length(struct range range)
{
    return sub_capped(range.to_ns, range.from_ns);
}

enum cap_state : uint8_t {
    CAP_RUNNING,
    CAP_COLLECTING,
    CAP_WAITING, /* for the other caps to stop, or for another cap to collect */
    CAP_IDLE,
    CAP_STATE_COUNT,
};

enum thread_state : uint8_t {
    THREAD_RUNNING,
    THREAD_RUNNABLE,
    THREAD_IN_GC, /* never a thread's `state`: runnable time while the world is stopped */
    THREAD_FOREIGN,
    THREAD_ON_MVAR,
    THREAD_ON_STM,
    THREAD_ON_BLACK_HOLE,
    THREAD_ON_DELAY,
    THREAD_ON_IO,
    THREAD_ON_THROW_TO,
    THREAD_ON_OTHER,
    THREAD_STATE_COUNT,
    THREAD_GONE = THREAD_STATE_COUNT, /* finished, or alive at the end of the log */
};

static inline bool thread_state_is_blocked(enum thread_state state)
{
    return state >= THREAD_ON_MVAR && state < THREAD_STATE_COUNT;
}

/* Time by state. The states add up to the time that passed. */
struct thread_times {
    uint64_t ns[THREAD_STATE_COUNT];
};

/* One collection. Its times are true ones, whatever the range. */
struct collection {
    const struct cap *leader;
    uint64_t request_ns; /* the same as `start_ns` if there was no request */
    uint64_t start_ns, end_ns;
    bool is_parallel;

    /* The thread that was the last to stop after the request; id 0 if none was running. */
    uint32_t last_thread;
    struct evl_bytes last_thread_label;
    const struct cap *last_cap;
    uint64_t last_stop_ns;

    bool has_stats; /* from GHC 7.6 */
    struct evl_gc_stats_ghc stats;
};

/* One program, with its own heap. A merged log has several. */
struct process {
    size_t index;
    uint32_t capset;
    GPtrArray *caps;

    struct evl_bytes runtime;   /* null if not recorded, as is `arguments` */
    struct evl_bytes arguments; /* for evl_next_string() */
    bool has_heap_info;
    struct evl_heap_info_ghc heap_info;

    /* The world is stopped from a collection's request to its end, and for a non-moving sync. */
    struct cap *leader; /* of the collection that is under way, or null */
    bool is_syncing, has_announced_sync;
    uint64_t sync_start_ns;
    uint64_t stopped_since_ns;
    uint64_t stopped_ns; /* earlier stops, within the range */
};

static inline bool process_is_stopped(const struct process *process)
{
    return process->leader || process->is_syncing;
}

struct cap {
    uint16_t number;
    size_t index; /* among the model's caps, in the order of their first mention */
    struct process *process;
    bool is_enabled;

    enum cap_state state;
    uint64_t since_ns;
    struct thread *thread;       /* that it is running, or null */
    const struct thread *runner; /* the same, until the end of its run has been told */
    uint64_t last_ran_ns;        /* when it last stopped a thread */

    enum : uint8_t { GC_OUTSIDE, GC_STANDING_BY, GC_WORKING } gc_part;
    enum : uint8_t { GC_NONE, GC_REQUESTED, GC_STARTED, GC_ENDED } gc_stage;
    bool led_gc;
    struct collection collection; /* the latest that it took part in */

    bool knows_totals; /* the running totals below are known to be current */
    bool knows_spark_totals;
    uint64_t allocated_bytes;
    struct evl_spark_counters sparks;
};

/* A thread, from its first event until it finishes. */
struct thread {
    uint32_t id;
    uint32_t parent;        /* 0 if it has none, or the log does not show it */
    struct evl_bytes label; /* null if it has none */
    bool is_system;         /* one of the runtime's I/O and timer managers */
    bool is_spark_thread;
    bool was_created; /* its creation is in the log */
    bool has_finished;

    enum thread_state state;
    uint16_t stop_status; /* of its last stop; 0 since it was created or woken */
    uint32_t owner;       /* of the black hole that it is blocked on */
    uint32_t early_waker; /* a wake-up that was logged just before the thread's stop */
    struct cap *cap;      /* the last that it ran on or was sent to */
    uint64_t first_ns, since_ns;
    uint64_t stopped_mark_ns;  /* model_stopped_ns() when it became runnable */
    struct thread_times times; /* within the range, up to `since_ns` */

    bool in_spark;
    uint64_t spark_start_ns, spark_ran_ns;

    uint8_t short_label[32];
    alignas(max_align_t) uint8_t slots[]; /* see model_add_thread_slot() */
};

/* Each `range` below is cut to the model's range. */

/* A cap was in one state. It is never empty. */
struct cap_interval {
    const struct cap *cap;
    enum cap_state state;
    struct range range;
    const struct thread *thread; /* that it ran, already in its next state; or null */
};

/* A thread leaves its state, which it still shows. The range may be empty. */
struct thread_change {
    struct thread *thread;
    enum thread_state next;
    struct range range;
    uint64_t gc_ns;       /* the part of a runnable interval when the world was stopped */
    struct thread *waker; /* for a wake-up, if a thread that is still alive sent it */
};

struct heap_sample {
    const struct cap *cap;
    enum : uint8_t { HEAP_ALLOCATED, HEAP_LIVE, HEAP_BLOCKS, HEAP_SIZE } kind;
    uint64_t bytes; /* for HEAP_ALLOCATED, since this cap's sample before */
};

/* What became of sparks since this cap's sample before. `remaining` is the size of its pool now. */
struct spark_sample {
    const struct cap *cap;
    struct evl_spark_counters change;
};

/* A spark was evaluated. It lasts until its thread takes another one or finishes. */
struct spark {
    uint64_t start_ns, end_ns;
    uint64_t running_ns;
};

struct checkpoint;

/*
 * Any member may be null. Samples and sparks are told only if they are in the range, and so are
 * collections, by the time of their request.
 */
struct observer {
    void (*cap_interval)(void *state, const struct cap_interval *interval);
    void (*thread_new)(void *state, struct thread *thread);
    void (*thread_change)(void *state, const struct thread_change *change);
    uint16_t from_states; /* a bit for each state whose end `thread_change` wants; 0 is all */
    void (*thread_gone)(void *state, struct thread *thread); /* after its last change */
    void (*collection)(void *state, const struct collection *collection);
    void (*sync_pause)(void *state, struct range pause); /* of the non-moving collector; uncut */
    void (*heap_sample)(void *state, const struct heap_sample *sample);
    void (*spark_sample)(void *state, const struct spark_sample *sample);
    void (*spark)(void *state, const struct spark *spark);

    /* Events with one of `event_ids`, in the range or not, after the model has taken them in. */
    void (*event)(void *state, const struct evl_event *event);
    const enum evl_id *event_ids;
    size_t event_id_count;

    /* Add to a whole checkpoint; take up from any, once the model has. */
    void (*save)(void *state, struct checkpoint *checkpoint);
    void (*resume)(void *state, const struct checkpoint *checkpoint);

    /* The log has ended, and every thread is gone. */
    void (*finish)(void *state);
};
