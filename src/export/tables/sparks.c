/* Sparks: one by one, and as the runtime counts them. */
#include "export/scan.h"

static const struct attribute SPARK_ATTRIBUTES[] = {
    LOG_ATTRIBUTE,
    INTERVAL_ATTRIBUTES,
    {"running_ns", TYPE_INTEGER, "The part when its thread was running"},
};

static void on_spark(void *scan, const struct spark *spark)
{
    struct range range = {spark->start_ns, spark->end_ns};
    ADD_ROW(scan, INTERVAL_DATA(range), number_datum(spark->running_ns));
}

static void begin_sparks(struct scan *scan)
{
    static const struct observer observer = {.spark = on_spark};
    scan_feed_model(scan, &observer)->reads_to_end = true;
}

const struct relation SPARKS_RELATION = {
    .name = "sparks",
    .purpose = "Each spark that was evaluated",
    ATTRIBUTES(SPARK_ATTRIBUTES),
    .recorded_by = EVL_CLASS_SPARKS,
    .begin = begin_sparks,
};

static const struct attribute COUNT_ATTRIBUTES[] = {
    LOG_ATTRIBUTE,
    {"time_ns", TYPE_INTEGER, "When they were counted"},
    {"cap", TYPE_INTEGER, .has_few_values = true},
    {"created", TYPE_INTEGER, "Put into the pool; duds and overflows are not"},
    {"dud", TYPE_INTEGER},
    {"overflowed", TYPE_INTEGER},
    {"converted", TYPE_INTEGER},
    {"gcd", TYPE_INTEGER},
    {"fizzled", TYPE_INTEGER},
    {"remaining", TYPE_INTEGER, "The size of the cap's pool, which does not add up over rows"},
};

static void on_spark_sample(void *state, const struct spark_sample *sample)
{
    struct scan *scan = state;
    const struct evl_spark_counters *change = &sample->change;
    ADD_ROW(scan, number_datum(scan->model->now_ns), number_datum(sample->cap->number),
            number_datum(change->created), number_datum(change->dud),
            number_datum(change->overflowed), number_datum(change->converted),
            number_datum(change->gcd), number_datum(change->fizzled),
            number_datum(change->remaining));
}

const struct relation SPARK_COUNTS_RELATION = {
    .name = "spark_counts",
    .purpose = "What became of each cap's sparks since its row before",
    ATTRIBUTES(COUNT_ATTRIBUTES),
    .recorded_by = EVL_CLASS_SPARK_COUNTERS,
    .observer = &(const struct observer){.spark_sample = on_spark_sample},
};
