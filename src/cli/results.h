/* The options that choose how a report is printed. */
#pragma once

#include "cli/command.h"
#include "render/page.h"

extern const struct option_spec JSON_OPTION, CSV_OPTION, TABLE_OPTION, TOP_OPTION;
extern const struct option_spec INCLUDE_ENV_OPTION;

#define RESULT_OPTIONS &JSON_OPTION, &CSV_OPTION, &TABLE_OPTION

struct results {
    enum : uint8_t { FORMAT_TEXT, FORMAT_JSON, FORMAT_CSV } format;
    const char *table; /* the only one to print, or null */
    size_t top;        /* how many rows a ranked table may have */
};

/* The value of an option that takes a number of rows, or "all". */
size_t rows_wanted(const struct arguments *arguments, const struct option_spec *option,
                   size_t usual);

/* Check the options, before any work is done. `main_table` is the one that --csv means. */
struct results results_wanted(const struct arguments *arguments, const char *main_table);

/* `put_text` lays out the text form: page_report(), or one of the report's own. */
void print_results(struct results results, const struct report *report,
                   void (*put_text)(struct page *page, const struct report *report));
