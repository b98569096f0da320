/* The shape that lets commands run any analysis, alone or with others in one scan. */
#pragma once

#include "analysis/report.h"
#include "model/model.h"
#include "model/sites.h"
#include "model/spans.h"

#include <evlog/evlog.h>

struct analysis_options {
    size_t top;             /* rows in each ranked table */
    bool is_for_comparison; /* add the heap's bands, and leave out single threads, pauses and spans
                             */
    bool wants_examples;    /* add a span for each percentile */
    const struct evl_health *health;
    GHashTable *threads;           /* the set of ids that the user asked about, or null */
    struct span_prefixes prefixes; /* of the messages that start and stop spans */
};

struct analysis {
    /* Observe the model. The options outlive the result. */
    void *(*start)(struct model *model, const struct analysis_options *options);
    /* After the model has finished. The report must be printed before the state is freed. */
    void (*report)(void *state, struct report *report);
    void (*free)(void *state);
    /* May be null. The caller defines these sites between the scan and the report. */
    struct sites *(*sites)(void *state);
};

/* How many single threads, pauses or spans to rank. */
static inline size_t top_instances(const struct analysis_options *options)
{
    return options->is_for_comparison ? 1 : options->top;
}

extern const struct analysis SUMMARY_ANALYSIS;   /* summary.c */
extern const struct analysis DIAGNOSIS_ANALYSIS; /* summary.c */
extern const struct analysis PAUSES_ANALYSIS;    /* pauses.c */
extern const struct analysis NONMOVING_ANALYSIS; /* nonmoving.c */
extern const struct analysis THREADS_ANALYSIS;   /* thread_times.c */
extern const struct analysis WAITS_ANALYSIS;     /* waits.c */
extern const struct analysis LIFE_ANALYSIS;      /* thread_life.c */
extern const struct analysis SPARKS_ANALYSIS;    /* sparks.c */
extern const struct analysis SPANS_ANALYSIS;     /* span_times.c */
