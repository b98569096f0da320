/* Several analyses that share one run of the model. */
#pragma once

#include "analysis/analysis.h"
#include "log/log.h"

/* A list of analyses. */
#define ANALYSES(...) ((const struct analysis *const[]){__VA_ARGS__, nullptr})

struct analyses {
    struct model *model;
    const struct analysis *const *list;
    GPtrArray *states;
};

/* They observe the model. The options and the list outlive the result. */
struct analyses analyses_start(struct model *model, const struct analysis_options *options,
                               const struct analysis *const *list);

/* After the model has finished. The report must be freed before the analyses are. */
[[nodiscard]] struct report *analyses_report(const struct analyses *analyses, struct log *log);
void analyses_free(struct analyses *analyses);
