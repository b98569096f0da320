/* Running analyses over a log, for the commands that print a report. */
#pragma once

#include "cli/results.h"
#include "cli/selecting.h"
#include "select/analyses.h"

extern const struct option_spec START_OPTION, STOP_OPTION;

struct span_prefixes prefixes_wanted(const struct arguments *arguments);

#define ANALYSIS_OPTIONS RANGE_OPTIONS, RESULT_OPTIONS

/* A log that has been analysed. The report lasts until it is closed. */
struct analysed {
    struct log *log;
    struct model *model;
    struct analysis_options options;
    struct analyses analyses;
    struct report *report;
};

/* All the analyses share one scan. The options that are not in `wanted` come from the arguments. */
[[nodiscard]] struct analysed *analyse(const struct arguments *arguments, const char *path,
                                       struct analysis_options wanted,
                                       const struct analysis *const *analyses);
enum exit_code analysed_close(struct analysed *analysed);

/* The whole of a command that analyses its last operand and prints the report. */
enum exit_code run_analyses(const struct arguments *arguments, const char *main_table,
                            const struct analysis *const *analyses,
                            void (*put_text)(struct page *page, const struct report *report));

/* Print a log's summary, and check it against the budgets. */
enum exit_code summarise(const struct arguments *arguments, const char *path,
                         struct results results, const GArray *budgets);
