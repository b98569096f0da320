/*
 * The state machines of `ghc-events validate`, which check that a log's events could have happened
 * in their order. Each is written once, and serves validate, simulate and profile.
 */
#pragma once

#include "schema/schema.h"
#include "support/output.h"
#include "validate/state_map.h"

/* What is wrong with an event, and so which missing events could explain it. */
struct fault {
    enum : uint8_t {
        FAULT_NONE,
        FAULT_UNSEEN,     /* it needs something that may have happened before the log began */
        FAULT_LIFE_CYCLE, /* it does not fit a thread's or a task's past, on whichever caps */
        FAULT_ON_CAP,     /* it contradicts its own cap's events */
    } kind;
    const char *why;
};

static constexpr struct fault NO_FAULT = {};
static const struct fault NO_CAP_FAULT = {FAULT_ON_CAP, "it is on no cap"};

struct running {
    uint16_t cap;
    uint32_t thread;
};

/* What the machines are made of; {} is the start. Each machine uses a few of the maps. */
struct machine_state {
    struct running *running; /* few enough to search */
    size_t running_count, running_capacity;
    struct state_map caps_seen;
    struct state_map threads;
    struct state_map tasks, os_threads;

    /* If set, it is told of each state that a thread leaves. */
    void (*on_move)(void *context, uint32_t thread, struct state_entry left, uint64_t now_ns);
    void *context;
};

void machine_state_free(struct machine_state *state);

typedef void put_value_function(struct output *out, uint64_t value);

struct machine {
    const char *name;
    const char *subject;    /* what it checks, in a few words */
    const enum evl_id *ids; /* that it listens to */
    size_t id_count;
    enum evl_id key_id; /* without such events, it has nothing to check */

    struct fault (*check)(struct machine_state *state, const struct evl_event *event);

    /* It takes a faulty event too, and makes the state fit it. */
    void (*apply)(struct machine_state *state, const struct evl_event *event);

    /* In the notation of ghc-events. */
    void (*put_state)(struct output *out, const struct machine_state *state);

    /* The name of one thread's state; null for a machine that has no profile. */
    put_value_function *put_thread_state;
};

#define LISTENS_TO(...)                                                                            \
    .ids = (const enum evl_id[]){__VA_ARGS__},                                                     \
    .id_count = COUNT_OF(((const enum evl_id[]){__VA_ARGS__}))

extern const struct machine THREADS_MACHINE, THREAD_POOL_MACHINE, THREAD_RUN_MACHINE;
extern const struct machine TASK_POOL_MACHINE, TASKS_MACHINE, SPARKS_MACHINE;

/* The form in which `validate threads`, and nothing else, prints its state. */
void put_thread_tables(struct output *out, const struct machine_state *state);

/* For the machines' own use. */

/* Every event that a machine listens to and that names a thread has it first. */
static inline uint32_t thread_of(const struct evl_event *event)
{
    struct evl_payload payload = evl_event_payload(event);
    return evl_take_THREAD(&payload);
}

const struct running *running_on(const struct machine_state *state, uint16_t cap);
const struct running *running_as(const struct machine_state *state, uint32_t thread);
void set_running(struct machine_state *state, uint16_t cap, uint32_t thread);
void clear_running(struct machine_state *state, uint32_t thread);

/* A thread's state in a table whose first state is 0 and whose last is `final`. */
uint64_t thread_state_of(struct machine_state *state, uint32_t thread, uint64_t final);
void move_thread(struct machine_state *state, uint32_t thread, uint64_t next, bool is_final,
                 uint64_t now_ns);
