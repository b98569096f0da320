/* sparks: a spark thread takes sparks only while it runs. */
#include "validate/notation.h"

enum stage : uint8_t { INITIAL, CREATED, RUNNING, PAUSED, FINAL, STAGE_COUNT };
enum input : uint8_t { RUN, TAKE_SPARK, STOP, FINISH, INPUT_COUNT };

/* INITIAL is no move. A thread can be stopped and run again before it finds its first spark. */
static const enum stage MOVES[STAGE_COUNT][INPUT_COUNT] = {
    [INITIAL] = {[RUN] = CREATED},
    [CREATED] = {[RUN] = CREATED, [TAKE_SPARK] = RUNNING, [STOP] = CREATED, [FINISH] = FINAL},
    [RUNNING] = {[TAKE_SPARK] = RUNNING, [STOP] = PAUSED, [FINISH] = FINAL},
    [PAUSED] = {[RUN] = RUNNING},
};

/* A thread's state is its stage, and above that the number of its current spark, from 0. */
static enum stage stage_of(uint64_t value)
{
    return (enum stage)(value % STAGE_COUNT);
}

/* The spark thread that an event moves, and how. False if it moves none. */
static bool find_move(struct machine_state *state, const struct evl_event *event, uint32_t *thread,
                      enum input *input)
{
    if (event->id == EVL_RUN_THREAD || event->id == EVL_STOP_THREAD) {
        *thread = thread_of(event);
        *input = RUN;
        if (event->id == EVL_STOP_THREAD)
            *input = evl_decode_stop_thread(event).status == EVL_STOP_FINISHED ? FINISH : STOP;
        return state_map_knows(&state->threads, *thread);
    }
    const struct running *running = running_on(state, event->cap);
    *thread = running ? running->thread : 0;
    *input = TAKE_SPARK;
    return running != nullptr;
}

static struct fault check(struct machine_state *state, const struct evl_event *event)
{
    bool is_run = event->id == EVL_RUN_THREAD;
    bool is_creation = event->id == EVL_CREATE_SPARK_THREAD;
    if (event->cap == EVL_NO_CAP && (is_run || is_creation || event->id == EVL_STOP_THREAD))
        return NO_CAP_FAULT;
    if (is_creation)
        return state_map_knows(&state->threads, thread_of(event))
                   ? (struct fault){FAULT_LIFE_CYCLE, "the spark thread exists already"}
                   : NO_FAULT;
    if (is_run && running_on(state, event->cap))
        return (struct fault){FAULT_ON_CAP, "the cap is running a spark thread already"};
    if (is_run && running_as(state, thread_of(event)))
        return (struct fault){FAULT_LIFE_CYCLE, "the spark thread is running on another cap"};

    uint32_t thread;
    enum input input;
    if (find_move(state, event, &thread, &input) &&
        MOVES[stage_of(thread_state_of(state, thread, FINAL))][input] == INITIAL)
        return (struct fault){FAULT_LIFE_CYCLE, "the spark thread cannot do that in its state"};
    return NO_FAULT;
}

static void apply(struct machine_state *state, const struct evl_event *event)
{
    static const enum stage forced[INPUT_COUNT] = {RUNNING, RUNNING, PAUSED, FINAL};
    if (event->id == EVL_CREATE_SPARK_THREAD) {
        state_map_set(&state->threads, thread_of(event), (struct state_entry){INITIAL});
        return;
    }
    uint32_t thread;
    enum input input;
    if (!find_move(state, event, &thread, &input))
        return;
    if (input == RUN)
        set_running(state, event->cap, thread);
    else if (input != TAKE_SPARK)
        clear_running(state, thread);

    uint64_t value = thread_state_of(state, thread, FINAL);
    enum stage next = MOVES[stage_of(value)][input];
    if (next == INITIAL)
        next = forced[input];
    uint64_t spark = (value / STAGE_COUNT) + (input == TAKE_SPARK && stage_of(value) == RUNNING);
    move_thread(state, thread, (spark * STAGE_COUNT) + next, next == FINAL, event->time_ns);
}

static void put_stage(struct output *out, uint64_t value)
{
    static const char *const names[STAGE_COUNT] = {"SparkThreadInitial", "SparkThreadCreated",
                                                   "SparkThreadRunning ", "SparkThreadPaused ",
                                                   "SparkThreadFinal"};
    put_string(out, names[stage_of(value)]);
    if (stage_of(value) == RUNNING || stage_of(value) == PAUSED)
        put_decimal(out, value / STAGE_COUNT);
}

static void add_if_started(void *started, uint64_t thread, const struct state_entry *entry)
{
    if (!entry)
        state_map_retire(started, thread);
    else if (entry->value != INITIAL)
        state_map_set(started, thread, *entry);
}

static void put_state(struct output *out, const struct machine_state *state)
{
    struct state_map started = {};
    state_map_visit(&state->threads, add_if_started, &started);
    put_char(out, '(');
    put_map(out, &started,
            (struct map_notation){.put_value = put_stage,
                                  .retired_value = FINAL,
                                  .is_profile = state->on_move != nullptr});
    put_string(out, ",(");
    put_running(out, state, false);
    put_char(out, ',');
    put_map(out, &state->threads, (struct map_notation){.is_set = true});
    put_string(out, "))");
    state_map_free(&started);
}

const struct machine SPARKS_MACHINE = {
    .name = "sparks",
    .subject = "A spark thread takes sparks only while it runs",
    LISTENS_TO(EVL_CREATE_SPARK_THREAD, EVL_RUN_THREAD, EVL_STOP_THREAD, EVL_SPARK_RUN,
               EVL_SPARK_STEAL, EVL_RUN_SPARK, EVL_STEAL_SPARK),
    .key_id = EVL_CREATE_SPARK_THREAD,
    .check = check,
    .apply = apply,
    .put_state = put_state,
    .put_thread_state = put_stage,
};
