#include "validate/machine.h"

#include "support/limits.h"

void machine_state_free(struct machine_state *state)
{
    g_free(state->running);
    state_map_free(&state->caps_seen);
    state_map_free(&state->threads);
    state_map_free(&state->tasks);
    state_map_free(&state->os_threads);
}

const struct running *running_on(const struct machine_state *state, uint16_t cap)
{
    for (size_t i = 0; i < state->running_count; i++) {
        if (state->running[i].cap == cap)
            return &state->running[i];
    }
    return nullptr;
}

const struct running *running_as(const struct machine_state *state, uint32_t thread)
{
    for (size_t i = 0; i < state->running_count; i++) {
        if (state->running[i].thread == thread)
            return &state->running[i];
    }
    return nullptr;
}

static void forget(struct machine_state *state, const struct running *running)
{
    if (running)
        state->running[running - state->running] = state->running[--state->running_count];
}

void clear_running(struct machine_state *state, uint32_t thread)
{
    forget(state, running_as(state, thread));
}

void set_running(struct machine_state *state, uint16_t cap, uint32_t thread)
{
    forget(state, running_on(state, cap));
    forget(state, running_as(state, thread));
    check_limit(LIMIT_CAPS, state->running_count + 1);
    if (state->running_count == state->running_capacity) {
        state->running_capacity = (2 * state->running_capacity) + 1;
        state->running = g_renew(struct running, state->running, state->running_capacity);
    }
    state->running[state->running_count++] = (struct running){cap, thread};
}

uint64_t thread_state_of(struct machine_state *state, uint32_t thread, uint64_t final)
{
    const struct state_entry *entry = state_map_find(&state->threads, thread);
    if (entry)
        return entry->value;
    return state_map_knows(&state->threads, thread) ? final : 0;
}

void move_thread(struct machine_state *state, uint32_t thread, uint64_t next, bool is_final,
                 uint64_t now_ns)
{
    const struct state_entry *left =
        state->on_move ? state_map_find(&state->threads, thread) : nullptr;
    if (left && left->value != 0)
        state->on_move(state->context, thread, *left, now_ns);
    /* A profile that fails prints when each thread finished. */
    if (is_final && !state->on_move)
        state_map_retire(&state->threads, thread);
    else
        state_map_set(&state->threads, thread, (struct state_entry){next, now_ns});
}
