#include "validate/notation.h"

#include "render/event_forms.h"

#include <inttypes.h>

struct map_printer {
    struct output *out;
    struct map_notation notation;
    size_t count;
};

static void put_with(struct output *out, put_value_function *put, uint64_t value)
{
    (put ? put : put_decimal)(out, value);
}

static void put_entry(void *context, uint64_t id, const struct state_entry *entry)
{
    struct map_printer *printer = context;
    const struct map_notation *notation = &printer->notation;
    struct output *out = printer->out;
    bool is_first = printer->count++ == 0;
    if (notation->is_table) {
        put_string(out, is_first ? "Indexed output:\nKey: " : "Key: ");
    } else {
        put_string(out, is_first ? "" : ",");
        put_string(out, notation->is_set ? "" : "(");
    }
    put_with(out, notation->put_key, id);
    if (notation->is_set)
        return;

    put_string(out, notation->is_table ? ", Value: " : ",");
    put_string(out, notation->is_profile ? "Profile {profileState = " : "");
    put_with(out, notation->put_value, entry ? entry->value : notation->retired_value);
    if (notation->is_profile && entry)
        put_format(out, ", profileTime = %" PRIu64 "}", entry->since_ns);
    put_char(out, notation->is_table ? '\n' : ')');
}

void put_map(struct output *out, const struct state_map *map, struct map_notation notation)
{
    struct map_printer printer = {out, notation};
    if (!notation.is_table)
        put_string(out, "fromList [");
    state_map_visit(map, put_entry, &printer);
    if (!notation.is_table)
        put_char(out, ']');
    else if (printer.count == 0)
        put_string(out, "Empty map\n");
}

void put_running(struct output *out, const struct machine_state *state, bool is_table)
{
    struct state_map map = {};
    for (size_t i = 0; i < state->running_count; i++)
        state_map_set(&map, state->running[i].cap, (struct state_entry){state->running[i].thread});
    put_map(out, &map, (struct map_notation){.is_table = is_table});
    state_map_free(&map);
}

void put_os_thread(struct output *out, uint64_t id)
{
    put_format(out, "KernelThreadId {kernelThreadId = %" PRIu64 "}", id);
}

static void put_stop(struct output *out, struct evl_stop_thread stop)
{
    put_format(out, "StopThread {thread = %u, status = %s", stop.thread,
               status_names(stop.status).constructor);
    if (stop.status == EVL_STOP_BLACK_HOLE && stop.has_info)
        put_format(out, "OwnedBy %u", stop.info);
    put_char(out, '}');
}

static void put_spec(struct output *out, const struct evl_event *event)
{
    struct evl_value values[EVL_MAX_FIELDS] = {};
    evl_event_values(event, values);
    unsigned long long first = values[0].number;
    unsigned long long second = values[1].number;
    switch (event->id) {
    case EVL_CREATE_THREAD:
        put_format(out, "CreateThread {thread = %llu}", first);
        break;
    case EVL_RUN_THREAD:
        put_format(out, "RunThread {thread = %llu}", first);
        break;
    case EVL_STOP_THREAD:
        put_stop(out, evl_decode_stop_thread(event));
        break;
    case EVL_MIGRATE_THREAD:
        put_format(out, "MigrateThread {thread = %llu, newCap = %llu}", first, second);
        break;
    case EVL_THREAD_WAKEUP:
        put_format(out, "WakeupThread {thread = %llu, otherCap = %llu}", first, second);
        break;
    case EVL_CREATE_SPARK_THREAD:
        put_format(out, "CreateSparkThread {sparkThread = %llu}", first);
        break;
    case EVL_SPARK_STEAL:
    case EVL_STEAL_SPARK:
        put_format(out, "SparkSteal {victimCap = %llu}",
                   event->id == EVL_SPARK_STEAL ? first : second);
        break;
    case EVL_TASK_CREATE:
        put_format(out, "TaskCreate {taskId = %llu, cap = %llu, tid = ", first, second);
        put_os_thread(out, evl_decode_task_create(event).os_tid);
        put_char(out, '}');
        break;
    case EVL_TASK_MIGRATE:
        put_format(out, "TaskMigrate {taskId = %llu, cap = %llu, new_cap = %u}", first, second,
                   evl_decode_task_migrate(event).new_cap);
        break;
    case EVL_TASK_DELETE:
        put_format(out, "TaskDelete {taskId = %llu}", first);
        break;
    default:
        put_string(out, "SparkRun");
    }
}

void put_haskell_event(struct output *out, const struct evl_event *event)
{
    put_format(out, "Event {evTime = %" PRIu64 ", evSpec = ", event->time_ns);
    put_spec(out, event);
    if (event->cap == EVL_NO_CAP)
        put_string(out, ", evCap = Nothing}");
    else
        put_format(out, ", evCap = Just %u}", event->cap);
}
