/* The lives of the threads that the user asked about: each state that they were in, in turn. */
#include "analysis/analysis.h"
#include "analysis/thread_names.h"
#include "support/units.h"

struct life {
    const struct model *model;
    GHashTable *threads;
    GArray *steps;
    GStringChunk *details;
};

struct step {
    struct range range;
    const char *detail;
    uint32_t thread;
    uint16_t cap;
    enum thread_state state;
};

static char *name_of(const struct model *model, uint32_t id)
{
    const struct thread *thread = model_thread(model, id);
    return thread_name(id, thread ? thread->label : (struct evl_bytes){});
}

static const char *how_it_stopped(const struct thread *thread, enum thread_state next)
{
    if (next == THREAD_GONE)
        return thread->has_finished ? "then finished" : nullptr;
    switch (thread->stop_status) {
    case EVL_STOP_HEAP_OVERFLOW:
        return "until it needed more heap";
    case EVL_STOP_STACK_OVERFLOW:
        return "until it needed more stack";
    case EVL_STOP_YIELDING:
        return "until it yielded or was pre-empted";
    default:
        return nullptr;
    }
}

static char *detail_of(const struct model *model, const struct thread_change *change)
{
    const struct thread *thread = change->thread;
    g_autofree char *other = nullptr;
    if (thread->state == THREAD_RUNNING)
        return g_strdup(how_it_stopped(thread, change->next));
    if (change->gc_ns > 0)
        return g_strdup_printf("%s of it stopped for GC", format_duration(change->gc_ns).text);
    if (thread->state == THREAD_ON_BLACK_HOLE && thread->owner != 0) {
        other = name_of(model, thread->owner);
        return g_strconcat("owned by ", other, nullptr);
    }
    if (change->waker) {
        other = name_of(model, change->waker->id);
        return g_strconcat("woken by ", other, nullptr);
    }
    if (thread->parent != 0 && thread->since_ns == thread->first_ns) {
        other = name_of(model, thread->parent);
        return g_strconcat("created by ", other, nullptr);
    }
    return nullptr;
}

static void on_thread_change(void *state, const struct thread_change *change)
{
    struct life *life = state;
    const struct thread *thread = change->thread;
    if (range_length(change->range) == 0 ||
        !g_hash_table_contains(life->threads, id_key(thread->id)))
        return;
    g_autofree char *detail = detail_of(life->model, change);
    struct step step = {
        .range = change->range,
        .detail = detail ? g_string_chunk_insert_const(life->details, detail) : nullptr,
        .thread = thread->id,
        .cap = thread->state == THREAD_RUNNING ? thread->cap->number : EVL_NO_CAP,
        .state = thread->state,
    };
    g_array_append_val(life->steps, step);
}

static void *start(struct model *model, const struct analysis_options *options)
{
    static const struct observer observer = {.thread_change = on_thread_change};
    struct life *life = g_new(struct life, 1);
    *life = (struct life){model, options->threads, g_array_new(false, false, sizeof(struct step)),
                          g_string_chunk_new(4 * KIB)};
    model_observe(model, &observer, life);
    return life;
}

static void free_life(void *state)
{
    struct life *life = state;
    g_array_unref(life->steps);
    g_string_chunk_free(life->details);
    g_free(life);
}

static void make_row(const void *state, size_t index, struct cell row[MAX_COLUMNS])
{
    const struct life *life = state;
    const struct step *step = &g_array_index(life->steps, struct step, index);
    const struct cell cells[] = {
        id_cell(step->thread),
        moment_cell(step->range.from_ns),
        duration_cell(range_length(step->range)),
        string_cell(THREAD_STATES[step->state].phrase),
        known_if(step->cap != EVL_NO_CAP, id_cell(step->cap)),
        string_cell(step->detail),
    };
    memcpy(row, cells, sizeof cells);
}

static int by_thread(const void *a, const void *b)
{
    return compare_u64(((const struct step *)a)->thread, ((const struct step *)b)->thread);
}

static void report_life(void *state, struct report *report)
{
    struct life *life = state;
    g_array_sort(life->steps, by_thread);
    struct table *table = report_add_table(report, "life", "Life");
    ADD_COLUMNS(table, {"thread", g_hash_table_size(life->threads) > 1 ? "Thread" : nullptr},
                {"time_ns", "From"}, {"duration_ns", "For"}, {"state", "State"}, {"cap", "Cap"},
                {"detail", "Detail"});
    table->make_row = make_row;
    table->source = life;
    table->made_rows = life->steps->len;
}

const struct analysis LIFE_ANALYSIS = {start, report_life, free_life};
