/* The figures of +RTS -s: memory, collections and sparks. */
#pragma once

#include "analysis/report.h"
#include "model/model.h"

struct generation_totals {
    uint64_t collections, parallel;
    uint64_t elapsed_ns, max_pause_ns; /* from start to end, as the runtime counts */
    uint64_t copied_bytes;
};

/* How evenly parallel collections shared their copying; {} is the start state. */
struct work_balance {
    uint64_t total_bytes, balanced_bytes, most_bytes;
    uint32_t threads;
    size_t process; /* one more than its index, or 0 */
    bool mixes_processes;
};

void work_balance_add(struct work_balance *balance, const struct collection *collection);

/* From 0, serial, to 1, perfect. Missing unless just one process copied in parallel. */
struct cell work_balance_cell(const struct work_balance *balance);

/* The first processes' heaps are kept apart. Any more share the last one. */
enum { MAX_HEAPS = 64, MAX_GENERATIONS = 64 };

struct heap_totals {
    uint64_t allocated_bytes, max_slop_bytes;
    uint64_t max_live_bytes, live_samples;
    uint64_t max_heap_bytes;
    bool has_major;
    uint64_t max_felt_pause_ns; /* from request to end */
    struct generation_totals all;
};

struct totals {
    const struct model *model;
    struct heap_totals heaps[MAX_HEAPS];
    struct generation_totals generations[MAX_GENERATIONS];
    size_t generation_count;
    struct work_balance balance;
    struct evl_spark_counters sparks;
};

/* The totals observe the model from now on, so they must stay where they are. */
void totals_start(struct totals *totals, struct model *model);

/* Its state is a struct totals, for whoever shares the facts out among several. */
extern const struct observer TOTALS_OBSERVER;

/* Add the totals of another stretch of the same log. */
void totals_add(struct totals *totals, const struct totals *more);

/* Over all processes. Peaks are added up too, since their heaps are separate. */
struct heap_totals totals_of_all_heaps(const struct totals *totals);

void totals_report(const struct totals *totals, struct report *report);

void spark_counters_add(struct evl_spark_counters *sum, const struct evl_spark_counters *change);
uint64_t spark_total(const struct evl_spark_counters *sparks);

/* The total and the five fates, in the order of +RTS -s. */
void add_spark_columns(struct table *table);
void add_spark_cells(struct table *table, const struct evl_spark_counters *sparks);
