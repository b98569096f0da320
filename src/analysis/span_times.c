/* How long user spans took, by name, and why. */
#include "analysis/analysis.h"
#include "analysis/distribution.h"
#include "analysis/ranking.h"
#include "analysis/thread_names.h"
#include "support/units.h"

/* So that the slowest instances are not all of the one name that encloses the others. */
static constexpr size_t SLOWEST_PER_NAME = 3;

struct parts {
    uint64_t running_ns, gc_ns, blocked_ns, runnable_ns;
};

struct example {
    uint64_t start_ns, length_ns;
    uint32_t thread;
};

struct span_name {
    struct evl_bytes name;
    uint64_t count, unfinished;
    struct distribution lengths;
    struct parts parts;
    struct ranking slowest; /* has no items until the name has a span that may be shown */
    struct example first;
    GHashTable *examples; /* the later ones, by length_class(); null while there are none */
};

struct instance {
    struct ranked ranked; /* its length, and its thread's label */
    const struct span_name *name;
    uint64_t start_ns;
    uint32_t thread;
    enum thread_state reason;
    uint64_t reason_ns;
    struct parts parts;
};

struct span_times {
    const struct model *model;
    const struct analysis_options *options;
    struct named_table names;
    struct spans *spans;
    struct ranking firsts; /* the lengths of the names' first spans */
};

static struct parts parts_of(const struct thread_times *times)
{
    return (struct parts){times->ns[THREAD_RUNNING], times->ns[THREAD_IN_GC],
                          blocked_ns(times) + times->ns[THREAD_FOREIGN],
                          times->ns[THREAD_RUNNABLE]};
}

/* Most of a million names have one span each. It cannot be shown if enough others' are longer. */
static bool may_be_shown(struct span_times *times, const struct span *span)
{
    if (((const struct span_name *)span->name)->lengths.count > 1)
        return true;
    struct ranked first = {range_length(span->range)};
    if (!ranking_wants(&times->firsts, first.score))
        return false;
    ranking_add(&times->firsts, &first);
    return true;
}

static void add_instance(struct span_name *name, const struct span *span, struct parts parts)
{
    if (!name->slowest.items)
        name->slowest = ranking_new(sizeof(struct instance), SLOWEST_PER_NAME);
    if (!ranking_wants(&name->slowest, range_length(span->range)))
        return;
    enum thread_state reason = main_state_of(&span->times);
    struct instance instance = {
        .ranked = {range_length(span->range), span->thread_label},
        .name = name,
        .start_ns = span->start_ns,
        .thread = span->thread,
        .reason = reason,
        .reason_ns = span->times.ns[reason],
        .parts = parts,
    };
    ranking_add(&name->slowest, &instance);
}

/* Lengths within about 3% of each other share one. */
static uint64_t length_class(uint64_t length_ns)
{
    constexpr int kept_bits = 6;
    int dropped_bits = MAX(64 - __builtin_clzll(length_ns | 1) - kept_bits, 0);
    return length_ns >> dropped_bits << dropped_bits;
}

static void add_example(struct span_name *name, const struct span *span)
{
    struct example example = {span->range.from_ns, range_length(span->range), span->thread};
    if (name->lengths.count == 1) {
        name->first = example;
        return;
    }
    void *class = id_key(length_class(example.length_ns));
    if (!name->examples)
        name->examples = id_table_new(g_free);
    const struct example *longest = g_hash_table_lookup(name->examples, class);
    if (!longest || example.length_ns > longest->length_ns)
        g_hash_table_insert(name->examples, class, g_memdup2(&example, sizeof example));
}

static void on_span(void *state, const struct span *span)
{
    struct span_times *times = state;
    struct span_name *name = span->name;
    bool starts_in_range = range_has(times->model->range, span->start_ns);
    if (!span->is_finished) {
        name->unfinished += starts_in_range;
        return;
    }
    struct parts parts = parts_of(&span->times);
    name->count += starts_in_range;
    name->parts.running_ns += parts.running_ns;
    name->parts.gc_ns += parts.gc_ns;
    name->parts.blocked_ns += parts.blocked_ns;
    name->parts.runnable_ns += parts.runnable_ns;
    distribution_add(&name->lengths, range_length(span->range));

    if (may_be_shown(times, span))
        add_instance(name, span, parts);
    if (times->options->wants_examples)
        add_example(name, span);
}

static void clear_name(void *item)
{
    struct span_name *name = item;
    distribution_free(&name->lengths);
    g_clear_pointer(&name->examples, g_hash_table_unref);
    if (name->slowest.items)
        ranking_free(&name->slowest);
}

static void *start(struct model *model, const struct analysis_options *options)
{
    struct span_times *times = g_new(struct span_times, 1);
    *times =
        (struct span_times){model, options, named_table_new(sizeof(struct span_name), clear_name)};
    times->firsts = ranking_new(sizeof(struct ranked), top_instances(options));
    times->spans =
        spans_new(model, options->prefixes, (struct span_observer){&times->names, on_span, times});
    return times;
}

static void free_span_times(void *state)
{
    struct span_times *times = state;
    spans_free(times->spans);
    named_table_free(&times->names);
    ranking_free(&times->firsts);
    g_free(times);
}

static void add_part_cells(struct table *table, const struct model *model, struct parts parts)
{
    bool has_threads = model_has(model, EVL_RUN_THREAD);
    ADD_CELLS(table, known_if(has_threads, duration_cell(parts.running_ns)),
              known_if(model_has(model, EVL_GC_START), duration_cell(parts.gc_ns)),
              known_if(has_threads, duration_cell(parts.blocked_ns)),
              known_if(has_threads, duration_cell(parts.runnable_ns)));
}

static int by_total(const void *a, const void *b)
{
    return compare_u64((*(struct span_name *const *)b)->lengths.total,
                       (*(struct span_name *const *)a)->lengths.total);
}

static void report_names(const struct span_times *times, GPtrArray *names, struct table *table)
{
    ADD_COLUMNS(table, {"name", "Span"}, {"count", "Count"}, {"total_ns", "Total"});
    add_percentile_columns(table);
    ADD_COLUMNS(table, {"running_ns", "Running"}, {"gc_ns", "GC"}, {"blocked_ns", "Blocked"},
                {"runnable_ns", "Runnable"}, {"unfinished", "Open", .hide_zeros = true});
    size_t count = rank_pointers(names, by_total, times->options->top, table);
    for (size_t i = 0; i < count; i++) {
        const struct span_name *name = names->pdata[i];
        ADD_CELLS(table, text_cell(name->name), count_cell(name->count),
                  duration_cell(name->lengths.total));
        add_percentile_cells(table, &name->lengths);
        add_part_cells(table, times->model, name->parts);
        ADD_CELLS(table, count_cell(name->unfinished));
    }
}

static int by_length(const void *a, const void *b)
{
    return compare_u64((*(struct instance *const *)b)->ranked.score,
                       (*(struct instance *const *)a)->ranked.score);
}

static void report_slowest(const struct span_times *times, const GPtrArray *names,
                           struct table *table)
{
    g_autoptr(GPtrArray) instances = g_ptr_array_new();
    size_t all_rows = 0;
    for (guint i = 0; i < names->len; i++) {
        struct span_name *name = names->pdata[i];
        struct ranking *slowest = &name->slowest;
        all_rows += min_u64(name->lengths.count, SLOWEST_PER_NAME);
        size_t count = slowest->items ? ranking_sort(slowest) : 0;
        for (size_t rank = 0; rank < count; rank++)
            g_ptr_array_add(instances, (void *)ranking_item(slowest, rank));
    }
    ADD_COLUMNS(table, {"name", "Span"}, {"time_ns", "At"}, {"duration_ns", "Took"},
                {"thread", "Thread"}, {"label", "Label", .hide_zeros = true},
                {"reason_share", "Of which"}, {"reason", "Reason"}, {"running_ns"}, {"gc_ns"},
                {"blocked_ns"}, {"runnable_ns"});
    size_t count = rank_pointers(instances, by_length, top_instances(times->options), table);
    table->omitted_rows = all_rows - count;
    for (size_t i = 0; i < count; i++) {
        const struct instance *instance = instances->pdata[i];
        bool has_thread = instance->thread != 0;
        bool has_reason = has_thread || instance->reason == THREAD_IN_GC;
        ADD_CELLS(
            table, text_cell(instance->name->name), moment_cell(instance->start_ns),
            duration_cell(instance->ranked.score), known_if(has_thread, id_cell(instance->thread)),
            text_cell(instance->ranked.label),
            known_if(has_reason, share_cell(share_of(instance->reason_ns, instance->ranked.score))),
            known_if(has_reason, string_cell(THREAD_STATES[instance->reason].phrase)));
        add_part_cells(table, times->model, instance->parts);
    }
}

static uint64_t gap_to(const struct example *example, uint64_t length_ns)
{
    return max_u64(example->length_ns, length_ns) - min_u64(example->length_ns, length_ns);
}

static const struct example *nearest_example(const struct span_name *name, uint64_t length_ns)
{
    const struct example *nearest = &name->first;
    g_autoptr(GPtrArray) later = name->examples ? hash_table_values(name->examples) : nullptr;
    for (guint i = 0; later && i < later->len; i++) {
        if (gap_to(later->pdata[i], length_ns) < gap_to(nearest, length_ns))
            nearest = later->pdata[i];
    }
    return nearest;
}

/* For the first `count` names. `figure` is the column that the example stands for. */
static void report_examples(const GPtrArray *names, size_t count, struct table *table)
{
    static const struct {
        const char *key;
        unsigned percent;
    } figures[] = {{"p50_ns", 50}, {"p90_ns", 90}, {"p99_ns", 99}, {"max_ns", 100}};
    ADD_COLUMNS(table, {"name"}, {"figure"}, {"time_ns"}, {"duration_ns"}, {"thread"});
    for (size_t i = 0; i < count; i++) {
        const struct span_name *name = names->pdata[i];
        for (size_t k = 0; name->lengths.count > 0 && k < COUNT_OF(figures); k++) {
            const struct example *example =
                nearest_example(name, distribution_percentile(&name->lengths, figures[k].percent));
            ADD_CELLS(table, text_cell(name->name), string_cell(figures[k].key),
                      moment_cell(example->start_ns), duration_cell(example->length_ns),
                      known_if(example->thread != 0, id_cell(example->thread)));
        }
    }
}

static void report_span_times(void *state, struct report *report)
{
    const struct span_times *times = state;
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint i = 0; i < times->names.items->len; i++) {
        struct span_name *name = times->names.items->pdata[i];
        if (name->lengths.count > 0 || name->unfinished > 0)
            g_ptr_array_add(names, name);
    }
    struct table *table = report_add_table(report, "spans", "Spans");
    struct table *slowest = report_add_table(report, "slowest", "Slowest, up to 3 of each name");
    report_names(times, names, table);
    report_slowest(times, names, slowest);
    if (times->options->wants_examples)
        report_examples(names, table_row_count(table),
                        report_add_table(report, "examples", nullptr));

    const struct span_prefixes *prefixes = &times->options->prefixes;
    if (!model_has(times->model, EVL_USER_MSG) && !model_has(times->model, EVL_USER_BINARY_MSG))
        report_not_recorded_in((struct table *[]){table, slowest}, 2, EVL_CLASS_USER);
    if (names->len == 0)
        table->note =
            report_format(report,
                          "Mark one with traceEventIO \"%sname\" and \"%sname\", or use "
                          "the opentelemetry library. --start and --stop set other words.",
                          prefixes->start.data, prefixes->stop.data);
    else if (!model_has(times->model, EVL_RUN_THREAD))
        table->note = "Run the program with +RTS -ls to see what the spans' threads were doing.";
    if (spans_stray_ends(times->spans) > 0)
        report_add_note(report, "%s message(s) ended a span that had not begun.",
                        format_count(spans_stray_ends(times->spans)).text);
}

const struct analysis SPANS_ANALYSIS = {start, report_span_times, free_span_times};
