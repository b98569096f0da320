/* Where each thread's time went, and each group's. A thread joins its group when it is gone. */
#include "analysis/analysis.h"
#include "analysis/distribution.h"
#include "analysis/ranking.h"
#include "analysis/thread_names.h"

/* A thread may be labelled only after it has run, so its first latencies wait with it. */
enum { HELD_LATENCIES = 8 };

struct tally {
    uint64_t migrations;
    uint64_t max_latency_ns;
    uint64_t held[HELD_LATENCIES];
    size_t held_count;
};

struct group {
    struct evl_bytes name;
    uint64_t threads, migrations;
    struct thread_times times;
    struct distribution latencies;
};

struct thread_row {
    struct ranked ranked; /* its running time and its label */
    uint32_t id;
    bool has_finished;
    struct range life;
    uint64_t migrations, max_latency_ns;
    struct thread_times times;
};

struct threads {
    const struct model *model;
    const struct analysis_options *options;
    size_t slot;
    struct named_table groups;
    struct output scratch;
    struct ranking busiest;
};

static struct group *flush_latencies(struct threads *threads, struct thread *thread)
{
    struct tally *tally = thread_slot(thread, threads->slot);
    struct group *group = named_table_get(&threads->groups, group_name(thread, &threads->scratch));
    for (size_t i = 0; i < tally->held_count; i++)
        distribution_add(&group->latencies, tally->held[i]);
    tally->held_count = 0;
    return group;
}

static bool is_wanted(const struct threads *threads, const struct thread *thread)
{
    GHashTable *wanted = threads->options->threads;
    return !wanted || g_hash_table_contains(wanted, id_key(thread->id));
}

/* A thread that only needed more heap or stack goes straight on, and did not wait for a cap. */
static void note_latency(struct threads *threads, struct thread *thread)
{
    const struct model *model = threads->model;
    if (thread->stop_status == EVL_STOP_HEAP_OVERFLOW ||
        thread->stop_status == EVL_STOP_STACK_OVERFLOW || !model_in_range(model) ||
        (!thread->was_created && thread->since_ns == thread->first_ns) ||
        !is_wanted(threads, thread))
        return;
    struct tally *tally = thread_slot(thread, threads->slot);
    uint64_t latency_ns = model->now_ns - thread->since_ns;
    tally->held[tally->held_count++] = latency_ns;
    tally->max_latency_ns = max_u64(tally->max_latency_ns, latency_ns);
    if (tally->held_count == HELD_LATENCIES)
        flush_latencies(threads, thread);
}

static void on_thread_gone(void *state, struct thread *thread)
{
    struct threads *threads = state;
    const struct model *model = threads->model;
    if (thread->first_ns >= model->range.to_ns || model->now_ns < model->range.from_ns ||
        !is_wanted(threads, thread))
        return;
    const struct tally *tally = thread_slot(thread, threads->slot);
    struct group *group = flush_latencies(threads, thread);
    group->threads++;
    group->migrations += tally->migrations;
    thread_times_add(&group->times, &thread->times);

    uint64_t running_ns = thread->times.ns[THREAD_RUNNING];
    if (!ranking_wants(&threads->busiest, running_ns))
        return;
    struct thread_row row = {
        .ranked = {running_ns, thread->label},
        .id = thread->id,
        .has_finished = thread->has_finished && model_in_range(model),
        .life = {range_clamp(model->range, thread->first_ns),
                 range_clamp(model->range, model->now_ns)},
        .migrations = tally->migrations,
        .max_latency_ns = tally->max_latency_ns,
        .times = thread->times,
    };
    ranking_add(&threads->busiest, &row);
}

static void on_dequeued(void *state, const struct thread_change *change)
{
    if (change->next == THREAD_RUNNING)
        note_latency(state, change->thread);
}

static void on_migration(void *state, const struct evl_event *event)
{
    const struct threads *threads = state;
    struct thread *thread = model_thread(threads->model, evl_decode_migrate_thread(event).thread);
    if (thread && model_in_range(threads->model))
        ((struct tally *)thread_slot(thread, threads->slot))->migrations++;
}

static void clear_group(void *group)
{
    distribution_free(&((struct group *)group)->latencies);
}

static void *start(struct model *model, const struct analysis_options *options)
{
    static const enum evl_id ids[] = {EVL_MIGRATE_THREAD};
    static const struct observer observer = {
        .thread_change = on_dequeued,
        .from_states = 1 << THREAD_RUNNABLE,
        .thread_gone = on_thread_gone,
        .event = on_migration,
        .event_ids = ids,
        .event_id_count = COUNT_OF(ids),
    };
    struct threads *threads = g_new(struct threads, 1);
    *threads = (struct threads){
        .model = model,
        .options = options,
        .slot = model_add_thread_slot(model, sizeof(struct tally)),
        .groups = named_table_new(sizeof(struct group), clear_group),
        .scratch = output_to_memory(),
        .busiest = ranking_new(sizeof(struct thread_row), top_instances(options)),
    };
    model_observe(model, &observer, threads);
    return threads;
}

static void free_threads(void *state)
{
    struct threads *threads = state;
    named_table_free(&threads->groups);
    output_close(&threads->scratch);
    ranking_free(&threads->busiest);
    g_free(threads);
}

static void add_time_columns(struct table *table)
{
    ADD_COLUMNS(table, {"lifetime_ns"});
    for (size_t state = 0; state < THREAD_STATE_COUNT; state++)
        ADD_COLUMNS(table, THREAD_STATES[state].column);
}

/* Without GC events, the time when the world was stopped stays part of runnable time. */
static struct cell *put_time_cells(struct cell *cell, const struct model *model, uint64_t lifetime,
                                   const struct thread_times *times)
{
    *cell++ = duration_cell(lifetime);
    for (size_t state = 0; state < THREAD_STATE_COUNT; state++)
        *cell++ = known_if(state != THREAD_IN_GC || model_has(model, EVL_GC_START),
                           duration_cell(times->ns[state]));
    return cell;
}

static int by_running_time(const void *a, const void *b)
{
    return compare_u64((*(struct group *const *)b)->times.ns[THREAD_RUNNING],
                       (*(struct group *const *)a)->times.ns[THREAD_RUNNING]);
}

static void report_groups(struct threads *threads, struct table *times, struct table *latency)
{
    ADD_COLUMNS(times, {"group", "Label"}, {"threads", "Threads"});
    add_time_columns(times);
    ADD_COLUMNS(latency, {"group", "Label"}, {"count", "Runs"});
    add_percentile_columns(latency);
    ADD_COLUMNS(latency, {"migrations", "Migrations"});
    latency->note = "From being created, woken or pre-empted until running, collections included.";

    GPtrArray *groups = threads->groups.items;
    size_t count = rank_pointers(groups, by_running_time, threads->options->top, times);
    latency->omitted_rows = times->omitted_rows;
    for (size_t i = 0; i < count; i++) {
        const struct group *group = groups->pdata[i];
        struct cell row[MAX_COLUMNS] = {text_cell(group->name), count_cell(group->threads)};
        put_time_cells(row + 2, threads->model, lifetime_ns(&group->times), &group->times);
        table_add_cells(times, row, times->column_count);

        ADD_CELLS(latency, text_cell(group->name), count_cell(group->latencies.count));
        add_percentile_cells(latency, &group->latencies);
        ADD_CELLS(latency, count_cell(group->migrations));
    }
}

static void make_thread_row(const void *state, size_t index, struct cell row[MAX_COLUMNS])
{
    const struct threads *threads = state;
    const struct thread_row *thread = ranking_item(&threads->busiest, index);
    struct cell *cell = row;
    *cell++ = id_cell(thread->id);
    *cell++ = text_cell(thread->ranked.label);
    *cell++ = moment_cell(thread->life.from_ns);
    *cell++ = moment_cell(thread->life.to_ns);
    *cell++ = flag_cell(thread->has_finished);
    *cell++ = count_cell(thread->migrations);
    *cell++ = duration_cell(thread->max_latency_ns);
    put_time_cells(cell, threads->model, range_length(thread->life), &thread->times);
}

static void report_threads(void *state, struct report *report)
{
    struct threads *threads = state;
    struct table *groups = report_add_table(report, "groups", "Threads by label");
    struct table *each = report_add_table(
        report, "threads", threads->options->threads ? "Threads" : "Busiest threads");
    struct table *latency = report_add_table(report, "latency", "Scheduling latency");
    report_groups(threads, groups, latency);
    if (threads->options->threads && threads->busiest.offered == 1)
        groups->title = nullptr;

    ADD_COLUMNS(each, {"thread", "Thread"}, {"label", "Label", .hide_zeros = true}, {"from_ns"},
                {"to_ns"}, {"finished"}, {"migrations"}, {"max_latency_ns"});
    add_time_columns(each);
    each->make_row = make_thread_row;
    each->source = threads;
    each->made_rows = ranking_sort(&threads->busiest);
    each->omitted_rows = threads->busiest.offered - each->made_rows;

    if (!model_has(threads->model, EVL_RUN_THREAD))
        report_not_recorded_in((struct table *[]){groups, each, latency}, 3, EVL_CLASS_SCHEDULER);
    else if (threads->busiest.offered == 0)
        report_add_note(report, "No such thread was alive in the range.");
}

const struct analysis THREADS_ANALYSIS = {start, report_threads, free_threads};
