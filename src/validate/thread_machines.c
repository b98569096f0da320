/* threadrun: who runs where. threadpool: which threads exist. threads: each thread's life. */
#include "validate/notation.h"

static const struct fault UNKNOWN_THREAD = {FAULT_UNSEEN, "the thread was never created"};

static struct fault check_run(struct machine_state *state, const struct evl_event *event)
{
    if (event->cap == EVL_NO_CAP)
        return NO_CAP_FAULT;
    bool is_running = running_as(state, thread_of(event)) != nullptr;
    if (event->id == EVL_STOP_THREAD && !is_running)
        return (struct fault){state_map_find(&state->caps_seen, event->cap) ? FAULT_ON_CAP
                                                                            : FAULT_UNSEEN,
                              "the thread is not running"};
    if (event->id == EVL_RUN_THREAD && running_on(state, event->cap))
        return (struct fault){FAULT_ON_CAP, "the cap is running a thread already"};
    if (event->id == EVL_RUN_THREAD && is_running)
        return (struct fault){FAULT_LIFE_CYCLE, "the thread is running on another cap"};
    return NO_FAULT;
}

static void apply_run(struct machine_state *state, const struct evl_event *event)
{
    if (event->id == EVL_STOP_THREAD) {
        clear_running(state, thread_of(event));
        return;
    }
    set_running(state, event->cap, thread_of(event));
    if (!state_map_find(&state->caps_seen, event->cap))
        state_map_set(&state->caps_seen, event->cap, (struct state_entry){});
}

static void put_run_state(struct output *out, const struct machine_state *state)
{
    put_running(out, state, false);
}

const struct machine THREAD_RUN_MACHINE = {
    .name = "threadrun",
    .subject = "A cap runs one thread, and a thread runs on one cap",
    LISTENS_TO(EVL_RUN_THREAD, EVL_STOP_THREAD),
    .key_id = EVL_RUN_THREAD,
    .check = check_run,
    .apply = apply_run,
    .put_state = put_run_state,
};

static bool is_finish(const struct evl_event *event)
{
    return event->id == EVL_STOP_THREAD &&
           evl_decode_stop_thread(event).status == EVL_STOP_FINISHED;
}

static struct fault check_pool(struct machine_state *state, const struct evl_event *event)
{
    if (event->cap == EVL_NO_CAP)
        return NO_CAP_FAULT;
    if (event->id == EVL_STOP_THREAD && !is_finish(event))
        return NO_FAULT;
    bool exists = state_map_find(&state->threads, thread_of(event)) != nullptr;
    if (event->id == EVL_CREATE_THREAD)
        return exists ? (struct fault){FAULT_LIFE_CYCLE, "the thread exists already"} : NO_FAULT;
    return exists ? NO_FAULT : (struct fault){FAULT_UNSEEN, "the thread does not exist"};
}

static void apply_pool(struct machine_state *state, const struct evl_event *event)
{
    if (is_finish(event)) {
        state_map_remove(&state->threads, thread_of(event));
    } else if (event->id != EVL_STOP_THREAD) {
        uint16_t cap =
            event->id == EVL_MIGRATE_THREAD ? evl_decode_migrate_thread(event).new_cap : event->cap;
        state_map_set(&state->threads, thread_of(event), (struct state_entry){cap});
    }
}

static void put_pool_state(struct output *out, const struct machine_state *state)
{
    put_map(out, &state->threads, (struct map_notation){});
}

const struct machine THREAD_POOL_MACHINE = {
    .name = "threadpool",
    .subject = "Only a thread that exists migrates or finishes",
    LISTENS_TO(EVL_CREATE_THREAD, EVL_STOP_THREAD, EVL_MIGRATE_THREAD),
    .key_id = EVL_STOP_THREAD,
    .check = check_pool,
    .apply = apply_pool,
    .put_state = put_pool_state,
};

enum life : uint8_t { INITIAL, QUEUED, RUNNING, STOPPED, FINAL, LIFE_COUNT };
enum input : uint8_t { CREATE, RUN, REQUEUE, BLOCK, FINISH, WAKE, INPUT_COUNT };

/* Where each input leads, and from which states it may come. */
static const struct {
    enum life next;
    bool from[LIFE_COUNT];
} MOVES[INPUT_COUNT] = {
    [CREATE] = {QUEUED, {[INITIAL] = true}},
    [RUN] = {RUNNING, {[QUEUED] = true, [STOPPED] = true}},
    [REQUEUE] = {QUEUED, {[RUNNING] = true}},
    [BLOCK] = {STOPPED, {[RUNNING] = true}},
    [FINISH] = {FINAL, {[RUNNING] = true}},
    [WAKE] = {QUEUED, {[QUEUED] = true, [STOPPED] = true}},
};

static enum input input_of(const struct evl_event *event)
{
    if (event->id == EVL_CREATE_THREAD)
        return CREATE;
    if (event->id != EVL_STOP_THREAD)
        return event->id == EVL_RUN_THREAD ? RUN : WAKE;
    switch (evl_decode_stop_thread(event).status) {
    case EVL_STOP_HEAP_OVERFLOW:
    case EVL_STOP_STACK_OVERFLOW:
    case EVL_STOP_FOREIGN_CALL:
        return REQUEUE;
    case EVL_STOP_FINISHED:
        return FINISH;
    default:
        return BLOCK;
    }
}

/* A wake-up is only an attempt: it may be on its way to another cap, or come too late. */
static bool is_idle_wakeup(const struct evl_event *event, enum life life)
{
    return event->id == EVL_THREAD_WAKEUP &&
           (evl_decode_thread_wakeup(event).other_cap != event->cap || life == RUNNING ||
            life == FINAL);
}

static bool is_run_or_stop(const struct evl_event *event)
{
    return event->id == EVL_RUN_THREAD || event->id == EVL_STOP_THREAD;
}

/* This machine takes nearly every event of a busy log. Inlined, its look-ups share their work. */
[[gnu::flatten]] static struct fault check_life(struct machine_state *state,
                                                const struct evl_event *event)
{
    static const char *const reasons[LIFE_COUNT] = {
        [QUEUED] = "the thread is waiting to run",
        [RUNNING] = "the thread is running",
        [STOPPED] = "the thread is stopped",
        [FINAL] = "the thread has finished",
    };
    struct fault fault = is_run_or_stop(event) ? check_run(state, event) : NO_FAULT;
    enum life life = (enum life)thread_state_of(state, thread_of(event), FINAL);
    if (fault.kind != FAULT_NONE || MOVES[input_of(event)].from[life] ||
        is_idle_wakeup(event, life))
        return fault;
    return life == INITIAL ? UNKNOWN_THREAD : (struct fault){FAULT_LIFE_CYCLE, reasons[life]};
}

[[gnu::flatten]] static void apply_life(struct machine_state *state, const struct evl_event *event)
{
    uint32_t thread = thread_of(event);
    if (is_run_or_stop(event))
        apply_run(state, event);
    else if (is_idle_wakeup(event, (enum life)thread_state_of(state, thread, FINAL)))
        return;
    enum life next = MOVES[input_of(event)].next;
    move_thread(state, thread, next, next == FINAL, event->time_ns);
}

static void put_life(struct output *out, uint64_t life)
{
    static const char *const names[LIFE_COUNT] = {"ThreadInitial", "ThreadQueued", "ThreadRunning",
                                                  "ThreadStopped", "ThreadFinal"};
    put_string(out, names[life]);
}

static void put_life_state(struct output *out, const struct machine_state *state)
{
    put_char(out, '(');
    put_map(out, &state->threads,
            (struct map_notation){.put_value = put_life,
                                  .retired_value = FINAL,
                                  .is_profile = state->on_move != nullptr});
    put_char(out, ',');
    put_running(out, state, false);
    put_char(out, ')');
}

void put_thread_tables(struct output *out, const struct machine_state *state)
{
    put_string(out, "\nThread States:\n");
    put_map(out, &state->threads,
            (struct map_notation){.put_value = put_life, .retired_value = FINAL, .is_table = true});
    put_string(out, "\nCap States:\n");
    put_running(out, state, true);
}

const struct machine THREADS_MACHINE = {
    .name = "threads",
    .subject = "A thread is created, runs and stops in turn, and finishes",
    LISTENS_TO(EVL_CREATE_THREAD, EVL_RUN_THREAD, EVL_STOP_THREAD, EVL_THREAD_WAKEUP),
    .key_id = EVL_RUN_THREAD,
    .check = check_life,
    .apply = apply_life,
    .put_state = put_life_state,
    .put_thread_state = put_life,
};
