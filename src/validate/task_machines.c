/*
 * taskpool: the cap of each task. tasks: the OS thread of each task, and the cap of each of those.
 */
#include "validate/notation.h"

static uint64_t task_of(const struct evl_event *event)
{
    struct evl_payload payload = evl_event_payload(event);
    return evl_take_TASK(&payload);
}

/*
 * A task also changes caps with no event, so the cap that a migration starts from proves nothing.
 */
static struct fault check_existence(struct machine_state *state, const struct evl_event *event)
{
    bool exists = state_map_find(&state->tasks, task_of(event)) != nullptr;
    if (event->id == EVL_TASK_CREATE)
        return exists ? (struct fault){FAULT_LIFE_CYCLE, "the task exists already"} : NO_FAULT;
    return exists ? NO_FAULT : (struct fault){FAULT_UNSEEN, "the task does not exist"};
}

static void apply_pool(struct machine_state *state, const struct evl_event *event)
{
    if (event->id == EVL_TASK_DELETE) {
        state_map_remove(&state->tasks, task_of(event));
        return;
    }
    uint16_t cap = event->id == EVL_TASK_CREATE ? evl_decode_task_create(event).cap
                                                : evl_decode_task_migrate(event).new_cap;
    state_map_set(&state->tasks, task_of(event), (struct state_entry){cap});
}

static void put_pool_state(struct output *out, const struct machine_state *state)
{
    put_map(out, &state->tasks, (struct map_notation){});
}

const struct machine TASK_POOL_MACHINE = {
    .name = "taskpool",
    .subject = "Only a task that exists migrates or is deleted",
    LISTENS_TO(EVL_TASK_CREATE, EVL_TASK_MIGRATE, EVL_TASK_DELETE),
    .key_id = EVL_TASK_CREATE,
    .check = check_existence,
    .apply = apply_pool,
    .put_state = put_pool_state,
};

static struct fault check_tasks(struct machine_state *state, const struct evl_event *event)
{
    if (event->id == EVL_TASK_CREATE &&
        state_map_find(&state->os_threads, evl_decode_task_create(event).os_tid))
        return (struct fault){FAULT_LIFE_CYCLE, "the OS thread has a task already"};
    return check_existence(state, event);
}

static void apply_tasks(struct machine_state *state, const struct evl_event *event)
{
    const struct state_entry *task = state_map_find(&state->tasks, task_of(event));
    if (event->id == EVL_TASK_CREATE) {
        struct evl_task_create create = evl_decode_task_create(event);
        state_map_set(&state->tasks, create.task, (struct state_entry){create.os_tid});
        state_map_set(&state->os_threads, create.os_tid, (struct state_entry){create.cap});
    } else if (task && event->id == EVL_TASK_MIGRATE) {
        state_map_set(&state->os_threads, task->value,
                      (struct state_entry){evl_decode_task_migrate(event).new_cap});
    } else if (task) {
        state_map_remove(&state->os_threads, task->value);
        state_map_remove(&state->tasks, task_of(event));
    }
}

static void put_tasks_state(struct output *out, const struct machine_state *state)
{
    put_char(out, '(');
    put_map(out, &state->os_threads, (struct map_notation){.put_key = put_os_thread});
    put_char(out, ',');
    put_map(out, &state->tasks, (struct map_notation){.put_value = put_os_thread});
    put_char(out, ')');
}

const struct machine TASKS_MACHINE = {
    .name = "tasks",
    .subject = "An OS thread has one task at a time",
    LISTENS_TO(EVL_TASK_CREATE, EVL_TASK_MIGRATE, EVL_TASK_DELETE),
    .key_id = EVL_TASK_CREATE,
    .check = check_tasks,
    .apply = apply_tasks,
    .put_state = put_tasks_state,
};
