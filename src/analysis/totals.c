#include "analysis/totals.h"

#include "support/units.h"

static void add_balance(struct work_balance *sum, const struct work_balance *more)
{
    if (more->process == 0)
        return;
    sum->mixes_processes |=
        more->mixes_processes || (sum->process != 0 && sum->process != more->process);
    sum->process = more->process;
    sum->total_bytes = add_capped(sum->total_bytes, more->total_bytes);
    sum->balanced_bytes = add_capped(sum->balanced_bytes, more->balanced_bytes);
    sum->most_bytes = add_capped(sum->most_bytes, more->most_bytes);
    sum->threads = MAX(sum->threads, more->threads);
}

void work_balance_add(struct work_balance *balance, const struct collection *collection)
{
    const struct evl_gc_stats_ghc *stats = &collection->stats;
    struct work_balance one = {stats->par_total, stats->par_balanced, stats->par_max,
                               stats->par_threads, collection->leader->process->index + 1};
    if (collection->has_stats && collection->is_parallel)
        add_balance(balance, &one);
}

struct cell work_balance_cell(const struct work_balance *balance)
{
    if (balance->mixes_processes || balance->total_bytes == 0 || balance->most_bytes == 0)
        return known_if(false, share_cell(0));
    /* Before GHC 8.4 the balanced bytes were not logged, and a merge fills them in as 0. */
    if (balance->balanced_bytes > 0 || balance->most_bytes >= balance->total_bytes)
        return share_cell(share_of(balance->balanced_bytes, balance->total_bytes));
    double speed_up = share_of(balance->total_bytes, balance->most_bytes);
    return share_cell((speed_up - 1) / (balance->threads - 1));
}

void spark_counters_add(struct evl_spark_counters *sum, const struct evl_spark_counters *change)
{
    sum->created = add_capped(sum->created, change->created);
    sum->dud = add_capped(sum->dud, change->dud);
    sum->overflowed = add_capped(sum->overflowed, change->overflowed);
    sum->converted = add_capped(sum->converted, change->converted);
    sum->gcd = add_capped(sum->gcd, change->gcd);
    sum->fizzled = add_capped(sum->fizzled, change->fizzled);
}

uint64_t spark_total(const struct evl_spark_counters *sparks)
{
    return add_capped(sparks->created, add_capped(sparks->dud, sparks->overflowed));
}

void add_spark_columns(struct table *table)
{
    ADD_COLUMNS(table, {"total", "Total"}, {"converted", "Converted"}, {"overflowed", "Overflowed"},
                {"dud", "Dud"}, {"gcd", "GC'd"}, {"fizzled", "Fizzled"});
}

void add_spark_cells(struct table *table, const struct evl_spark_counters *sparks)
{
    ADD_CELLS(table, count_cell(spark_total(sparks)), count_cell(sparks->converted),
              count_cell(sparks->overflowed), count_cell(sparks->dud), count_cell(sparks->gcd),
              count_cell(sparks->fizzled));
}

static size_t heap_index(const struct process *process)
{
    return min_u64(process->index, MAX_HEAPS - 1);
}

static void add_generation(struct generation_totals *sum, const struct generation_totals *more)
{
    sum->collections += more->collections;
    sum->parallel += more->parallel;
    sum->elapsed_ns = add_capped(sum->elapsed_ns, more->elapsed_ns);
    sum->max_pause_ns = max_u64(sum->max_pause_ns, more->max_pause_ns);
    sum->copied_bytes = add_capped(sum->copied_bytes, more->copied_bytes);
}

static void on_collection(void *state, const struct collection *collection)
{
    struct totals *totals = state;
    struct heap_totals *heap = &totals->heaps[heap_index(collection->leader->process)];
    uint64_t pause_ns = collection->end_ns - collection->start_ns;
    struct generation_totals one = {1, collection->is_parallel, pause_ns, pause_ns,
                                    collection->stats.copied};
    add_generation(&heap->all, &one);
    heap->max_felt_pause_ns =
        max_u64(heap->max_felt_pause_ns, collection->end_ns - collection->request_ns);
    if (!collection->has_stats)
        return;

    size_t generation = min_u64(collection->stats.gen, MAX_GENERATIONS - 1);
    add_generation(&totals->generations[generation], &one);
    totals->generation_count = max_u64(totals->generation_count, generation + 1);
    work_balance_add(&totals->balance, collection);
    if (collection_is_major(collection)) {
        heap->has_major = true;
        heap->max_slop_bytes = max_u64(heap->max_slop_bytes, collection->stats.slop);
    }
}

static void on_heap_sample(void *state, const struct heap_sample *sample)
{
    struct heap_totals *heap = &((struct totals *)state)->heaps[heap_index(sample->cap->process)];
    switch (sample->kind) {
    case HEAP_ALLOCATED:
        heap->allocated_bytes = add_capped(heap->allocated_bytes, sample->bytes);
        break;
    case HEAP_LIVE:
        heap->max_live_bytes = max_u64(heap->max_live_bytes, sample->bytes);
        heap->live_samples++;
        break;
    case HEAP_SIZE:
        heap->max_heap_bytes = max_u64(heap->max_heap_bytes, sample->bytes);
        break;
    case HEAP_BLOCKS:
        break;
    }
}

static void on_spark_sample(void *state, const struct spark_sample *sample)
{
    spark_counters_add(&((struct totals *)state)->sparks, &sample->change);
}

const struct observer TOTALS_OBSERVER = {
    .collection = on_collection,
    .heap_sample = on_heap_sample,
    .spark_sample = on_spark_sample,
};

void totals_start(struct totals *totals, struct model *model)
{
    *totals = (struct totals){.model = model};
    model_observe(model, &TOTALS_OBSERVER, totals);
}

/* `join_peaks` is how two peaks make one. */
static void add_heap(struct heap_totals *sum, const struct heap_totals *more,
                     uint64_t (*join_peaks)(uint64_t, uint64_t))
{
    sum->allocated_bytes = add_capped(sum->allocated_bytes, more->allocated_bytes);
    sum->max_slop_bytes = join_peaks(sum->max_slop_bytes, more->max_slop_bytes);
    sum->max_live_bytes = join_peaks(sum->max_live_bytes, more->max_live_bytes);
    sum->max_heap_bytes = join_peaks(sum->max_heap_bytes, more->max_heap_bytes);
    sum->max_felt_pause_ns = max_u64(sum->max_felt_pause_ns, more->max_felt_pause_ns);
    sum->live_samples += more->live_samples;
    sum->has_major |= more->has_major;
    add_generation(&sum->all, &more->all);
}

void totals_add(struct totals *totals, const struct totals *more)
{
    for (size_t i = 0; i < MAX_HEAPS; i++)
        add_heap(&totals->heaps[i], &more->heaps[i], max_u64);
    for (size_t i = 0; i < more->generation_count; i++)
        add_generation(&totals->generations[i], &more->generations[i]);
    totals->generation_count = max_u64(totals->generation_count, more->generation_count);
    add_balance(&totals->balance, &more->balance);
    spark_counters_add(&totals->sparks, &more->sparks);
}

struct heap_totals totals_of_all_heaps(const struct totals *totals)
{
    struct heap_totals sum = {};
    for (size_t i = 0; i < MAX_HEAPS; i++)
        add_heap(&sum, &totals->heaps[i], add_capped);
    return sum;
}

static void add_heap_columns(struct table *table)
{
    ADD_COLUMNS(table, {"allocated_bytes", "Allocated"}, {"copied_bytes", "Copied in GC"},
                {"max_live_bytes", "Maximum live"}, {"live_samples"},
                {"max_slop_bytes", "Maximum slop"}, {"max_heap_bytes", "Heap size"},
                {"collections"}, {"gc_elapsed_ns"}, {"max_pause_ns"}, {"max_felt_pause_ns"});
}

static void add_heap_cells(struct table *table, const struct model *model,
                           const struct heap_totals *heap)
{
    bool has_collections = model_has(model, EVL_GC_START);
    ADD_CELLS(table,
              known_if(model_has(model, EVL_HEAP_ALLOCATED), bytes_cell(heap->allocated_bytes)),
              known_if(model_has(model, EVL_GC_STATS_GHC), bytes_cell(heap->all.copied_bytes)),
              known_if(heap->live_samples > 0, bytes_cell(heap->max_live_bytes)),
              known_if(model_has(model, EVL_GC_STATS_GHC), count_cell(heap->live_samples)),
              known_if(heap->has_major, bytes_cell(heap->max_slop_bytes)),
              known_if(heap->max_heap_bytes > 0, bytes_cell(heap->max_heap_bytes)),
              known_if(has_collections, count_cell(heap->all.collections)),
              known_if(has_collections, duration_cell(heap->all.elapsed_ns)),
              known_if(has_collections, duration_cell(heap->all.max_pause_ns)),
              known_if(has_collections, duration_cell(heap->max_felt_pause_ns)));
}

static void report_generations(const struct totals *totals, struct report *report)
{
    const struct model *model = totals->model;
    struct table *table = report_add_table(report, "generations", "Collections");
    ADD_COLUMNS(table, {"generation", "Gen"}, {"collections", "Count"}, {"parallel", "Parallel"},
                {"elapsed_ns", "Elapsed"}, {"mean_pause_ns", "Mean"}, {"max_pause_ns", "Longest"},
                {"copied_bytes", "Copied"});
    if (!model_has(model, EVL_GC_STATS_GHC)) {
        table->absent = model_has(model, EVL_GC_START) ? "generations need GHC 7.6 or later"
                                                       : report_not_recorded(report, EVL_CLASS_GC);
        return;
    }
    size_t count = totals->generation_count;
    for (guint i = 0; i < model->processes->len; i++) {
        const struct process *process = model->processes->pdata[i];
        count = max_u64(count, min_u64(process->heap_info.gens, MAX_GENERATIONS));
    }
    for (size_t i = 0; i < count; i++) {
        const struct generation_totals *sum = &totals->generations[i];
        bool any = sum->collections > 0;
        ADD_CELLS(table, id_cell(i), count_cell(sum->collections), count_cell(sum->parallel),
                  duration_cell(sum->elapsed_ns),
                  known_if(any, duration_cell(sum->elapsed_ns / max_u64(sum->collections, 1))),
                  duration_cell(sum->max_pause_ns), bytes_cell(sum->copied_bytes));
    }
}

static void report_processes(const struct totals *totals, struct report *report)
{
    const struct model *model = totals->model;
    struct table *table = report_add_table(report, "processes", "Processes");
    ADD_COLUMNS(table, {"capset", "Capset"}, {"program", "Program"}, {"caps", "Caps"});
    add_heap_columns(table);
    for (size_t i = 0; i < min_u64(model->processes->len, MAX_HEAPS); i++) {
        const struct process *process = model->processes->pdata[i];
        struct evl_bytes arguments = process->arguments;
        struct evl_bytes program = {};
        evl_next_string(&arguments, &program);
        ADD_CELLS(table, id_cell(process->capset), text_cell(program),
                  count_cell(process->caps->len));
        add_heap_cells(table, model, &totals->heaps[i]);
    }
}

void totals_report(const struct totals *totals, struct report *report)
{
    struct heap_totals heap = totals_of_all_heaps(totals);
    struct table *memory = report_add_record(report, nullptr, "Memory");
    add_heap_columns(memory);
    add_heap_cells(memory, totals->model, &heap);
    record_add(memory, "work_balance", nullptr, work_balance_cell(&totals->balance));

    report_generations(totals, report);

    struct table *sparks = report_add_record(report, "sparks", "Sparks");
    add_spark_columns(sparks);
    add_spark_cells(sparks, &totals->sparks);
    if (!model_has(totals->model, EVL_SPARK_COUNTERS))
        sparks->absent = report_not_recorded(report, EVL_CLASS_SPARK_COUNTERS);

    if (totals->model->processes->len > 1)
        report_processes(totals, report);
}
