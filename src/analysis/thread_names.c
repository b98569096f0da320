#include "analysis/thread_names.h"

const struct state_names THREAD_STATES[THREAD_STATE_COUNT] = {
    [THREAD_RUNNING] = {{"running_ns", "Running"}, "running"},
    [THREAD_RUNNABLE] = {{"runnable_ns", "Runnable"}, "waiting for a cap"},
    [THREAD_IN_GC] = {{"gc_ns", "GC", true}, "stopped for GC"},
    [THREAD_FOREIGN] = {{"foreign_ns", "Foreign", true}, "in a foreign call"},
    [THREAD_ON_MVAR] = {{"blocked_mvar_ns", "MVar", true}, "blocked on an MVar"},
    [THREAD_ON_STM] = {{"blocked_stm_ns", "STM", true}, "blocked in STM retry"},
    [THREAD_ON_BLACK_HOLE] = {{"blocked_black_hole_ns", "Black hole", true},
                              "blocked on a black hole"},
    [THREAD_ON_DELAY] = {{"blocked_delay_ns", "Delay", true}, "blocked on threadDelay"},
    [THREAD_ON_IO] = {{"blocked_io_ns", "I/O", true}, "blocked on I/O"},
    [THREAD_ON_THROW_TO] = {{"blocked_throw_to_ns", "throwTo", true}, "blocked in throwTo"},
    [THREAD_ON_OTHER] = {{"blocked_other_ns", "Other", true}, "blocked, or not recorded"},
};

struct evl_bytes fold_numbers(struct evl_bytes label, struct output *scratch)
{
    const uint8_t *end = label.data + label.size;
    scratch->at = scratch->start;
    char *at = output_room(scratch, label.size);
    for (const uint8_t *next = label.data; next < end;) {
        if (!g_ascii_isdigit(*next)) {
            *at++ = (char)*next++;
            continue;
        }
        bool is_hex = next + 1 < end && next[0] == '0' && next[1] == 'x';
        next += is_hex ? strlen("0x") : 0;
        while (next < end && (is_hex ? g_ascii_isxdigit(*next) : g_ascii_isdigit(*next)))
            next++;
        *at++ = '#';
    }
    scratch->at = at;
    return output_bytes(scratch);
}

struct evl_bytes group_name(const struct thread *thread, struct output *scratch)
{
    if (!thread->label.data)
        return bytes_of(thread->is_spark_thread ? "(spark threads)" : "(no label)");
    return fold_numbers(thread->label, scratch);
}

char *thread_name(uint32_t id, struct evl_bytes label)
{
    if (!label.data)
        return g_strdup_printf("thread %u", id);
    return g_strdup_printf("thread %u \"%.*s\"", id, (int)label.size, (const char *)label.data);
}

uint64_t blocked_ns(const struct thread_times *times)
{
    uint64_t total = 0;
    for (enum thread_state state = THREAD_ON_MVAR; state < THREAD_STATE_COUNT; state++)
        total = add_capped(total, times->ns[state]);
    return total;
}

enum thread_state main_state_of(const struct thread_times *times)
{
    enum thread_state most = THREAD_RUNNING;
    for (enum thread_state state = 0; state < THREAD_STATE_COUNT; state++)
        most = times->ns[state] > times->ns[most] ? state : most;
    return most;
}

uint64_t lifetime_ns(const struct thread_times *times)
{
    uint64_t total = 0;
    for (enum thread_state state = 0; state < THREAD_STATE_COUNT; state++)
        total = add_capped(total, times->ns[state]);
    return total;
}

void thread_times_add(struct thread_times *sum, const struct thread_times *more)
{
    for (enum thread_state state = 0; state < THREAD_STATE_COUNT; state++)
        sum->ns[state] = add_capped(sum->ns[state], more->ns[state]);
}
