/* What became of sparks, on each cap, and how long those that ran took. */
#include "analysis/analysis.h"
#include "analysis/histogram.h"
#include "analysis/totals.h"
#include "support/units.h"

struct cap_sparks {
    struct evl_spark_counters sampled; /* from the counters */
    struct evl_spark_counters counted; /* from the events of single sparks */
    uint64_t pool, max_pool;
    uint64_t pool_since_ns;
    double pool_ns; /* its size, integrated over time */
};

struct sparks {
    const struct model *model;
    GArray *caps;
    struct histogram durations;
};

static struct cap_sparks *of_cap(struct sparks *sparks, const struct cap *cap)
{
    if (cap->index >= sparks->caps->len)
        g_array_set_size(sparks->caps, (guint)cap->index + 1);
    return &g_array_index(sparks->caps, struct cap_sparks, cap->index);
}

/* A pool keeps its size until the next sample. */
static void advance_pool(struct cap_sparks *cap, uint64_t now_ns)
{
    cap->pool_ns += (double)cap->pool * (double)sub_capped(now_ns, cap->pool_since_ns);
    cap->pool_since_ns = now_ns;
}

static void on_sample(void *state, const struct spark_sample *sample)
{
    struct sparks *sparks = state;
    struct cap_sparks *cap = of_cap(sparks, sample->cap);
    spark_counters_add(&cap->sampled, &sample->change);
    advance_pool(cap, sparks->model->now_ns);
    cap->pool = sample->change.remaining;
    cap->max_pool = max_u64(cap->max_pool, cap->pool);
}

static void on_spark_event(void *state, const struct evl_event *event)
{
    struct sparks *sparks = state;
    const struct cap *cap = model_cap(sparks->model, event->cap);
    if (!cap || !model_in_range(sparks->model))
        return;
    struct evl_spark_counters *counted = &of_cap(sparks, cap)->counted;
    switch (event->id) {
    case EVL_SPARK_CREATE:
        counted->created++;
        break;
    case EVL_SPARK_DUD:
        counted->dud++;
        break;
    case EVL_SPARK_OVERFLOW:
        counted->overflowed++;
        break;
    case EVL_SPARK_FIZZLE:
        counted->fizzled++;
        break;
    case EVL_SPARK_GC:
        counted->gcd++;
        break;
    default:
        counted->converted++;
    }
}

static void on_spark(void *state, const struct spark *spark)
{
    histogram_add(&((struct sparks *)state)->durations, spark->running_ns);
}

static void *start(struct model *model, const struct analysis_options *)
{
    static const enum evl_id ids[] = {EVL_SPARK_CREATE, EVL_SPARK_DUD,   EVL_SPARK_OVERFLOW,
                                      EVL_SPARK_RUN,    EVL_SPARK_STEAL, EVL_SPARK_FIZZLE,
                                      EVL_SPARK_GC,     EVL_RUN_SPARK,   EVL_STEAL_SPARK};
    static const struct observer sampling = {.spark_sample = on_sample, .spark = on_spark};
    static const struct observer counting = {
        .spark = on_spark,
        .event = on_spark_event,
        .event_ids = ids,
        .event_id_count = COUNT_OF(ids),
    };
    struct sparks *sparks = g_new0(struct sparks, 1);
    sparks->model = model;
    sparks->caps = g_array_new(false, true, sizeof(struct cap_sparks));
    model->reads_to_end |= model_has(model, EVL_CREATE_SPARK_THREAD);
    model_observe(model, model_has(model, EVL_SPARK_COUNTERS) ? &sampling : &counting, sparks);
    return sparks;
}

static void free_sparks(void *state)
{
    g_array_unref(((struct sparks *)state)->caps);
    g_free(state);
}

static const struct evl_spark_counters *fates_of(const struct model *model,
                                                 const struct cap_sparks *cap)
{
    return model_has(model, EVL_SPARK_COUNTERS) ? &cap->sampled : &cap->counted;
}

static void add_fate_columns(struct table *table)
{
    add_spark_columns(table);
    ADD_COLUMNS(table, {"created_per_s", "Made/s"}, {"converted_per_s", "Converted/s"},
                {"mean_pool", "Mean pool"}, {"max_pool", "Max pool"});
}

static void add_fate_cells(struct table *table, const struct model *model,
                           const struct cap_sparks *cap)
{
    const struct evl_spark_counters *fates = fates_of(model, cap);
    double elapsed_ns = (double)max_u64(range_length(model_span(model)), 1);
    bool has_pool = model_has(model, EVL_SPARK_COUNTERS);
    /* Before GHC 7.4 only conversions were logged. */
    bool has_all = has_pool || model_has(model, EVL_SPARK_CREATE);
    const uint64_t counts[] = {spark_total(fates), fates->converted, fates->overflowed,
                               fates->dud,         fates->gcd,       fates->fizzled};
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        ADD_CELLS(table, known_if(has_all || i == 1, count_cell(counts[i])));
    ADD_CELLS(table,
              known_if(has_all, real_cell((double)spark_total(fates) * NS_PER_S / elapsed_ns)),
              real_cell((double)fates->converted * NS_PER_S / elapsed_ns),
              known_if(has_pool, real_cell(cap->pool_ns / elapsed_ns)),
              known_if(has_pool, count_cell(cap->max_pool)));
}

static void report_fates(struct sparks *sparks, struct report *report)
{
    const struct model *model = sparks->model;
    struct table *total = report_add_record(report, "sparks", "Sparks");
    struct table *caps = report_add_table(report, "cap_sparks", "By cap");
    caps->note = "A spark can be made on one cap and converted on another, so only totals balance.";
    add_fate_columns(total);
    ADD_COLUMNS(caps, {"cap", "Cap"});
    add_fate_columns(caps);

    struct cap_sparks all = {};
    for (size_t number = 0; number < model->cap_number_limit; number++) {
        if (!model->caps_by_number[number])
            continue;
        struct cap_sparks *cap = of_cap(sparks, model->caps_by_number[number]);
        advance_pool(cap, model_span(model).to_ns);
        ADD_CELLS(caps, id_cell(number));
        add_fate_cells(caps, model, cap);
        spark_counters_add(&all.sampled, &cap->sampled);
        spark_counters_add(&all.counted, &cap->counted);
        all.pool_ns += cap->pool_ns;
        all.max_pool = max_u64(all.max_pool, cap->max_pool);
    }
    add_fate_cells(total, model, &all);

    if (!model_has(model, EVL_SPARK_COUNTERS) &&
        !evl_id_set_has_class(&model->outline.ids, EVL_CLASS_SPARKS))
        report_not_recorded_in((struct table *[]){total, caps}, 2, EVL_CLASS_SPARK_COUNTERS);
}

static void report_durations(const struct sparks *sparks, struct report *report)
{
    struct table *table = report_add_table(report, "durations", "Running time of converted sparks");
    histogram_report(&sparks->durations, table);
    if (!model_has(sparks->model, EVL_CREATE_SPARK_THREAD) ||
        !model_has(sparks->model, EVL_RUN_THREAD))
        report_not_recorded_in(&table, 1, EVL_CLASS_SPARKS);
}

static void report_sparks(void *state, struct report *report)
{
    report_fates(state, report);
    report_durations(state, report);
}

const struct analysis SPARKS_ANALYSIS = {start, report_sparks, free_sparks};
