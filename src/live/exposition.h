/* Prometheus's text format. Its counters never fall: one run's carry on from the run's before. */
#pragma once

#include "live/tallies.h"

enum metric_type : uint8_t { METRIC_GAUGE, METRIC_COUNTER, METRIC_HISTOGRAM };

struct label {
    const char *name;
    struct evl_bytes value; /* any bytes; null leaves the label out */
};

/* A list of labels. */
#define LABELS(...) ((const struct label[]){__VA_ARGS__ __VA_OPT__(, ){}})

struct exposition {
    struct output out;
    struct named_table series;
    struct output key;
    uint64_t page;

    /* The family that is being written. Its heading waits for its first sample. */
    const char *name, *help;
    enum metric_type type;
    bool is_headed;
};

struct exposition exposition_new(void);
void exposition_free(struct exposition *exposition);

/* From now on, counters are given values that start from zero again. */
void exposition_restart(struct exposition *exposition);

/* Values are given in nanoseconds if the name has "_seconds" in it. */
void expose_family(struct exposition *exposition, enum metric_type type, const char *name,
                   const char *help);
void expose(struct exposition *exposition, const struct label *labels, uint64_t value);
void expose_lengths(struct exposition *exposition, struct label label,
                    const struct lengths *lengths);

/* End the page, and begin an empty one. */
[[nodiscard]] GBytes *exposition_take_page(struct exposition *exposition);
