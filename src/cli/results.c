#include "cli/results.h"

#include "cli/terminal.h"
#include "render/report_print.h"
#include "support/units.h"

const struct option_spec JSON_OPTION = {"json", nullptr, "Print everything as JSON"};
const struct option_spec CSV_OPTION = {"csv", nullptr, "Print the main table, or --table, as CSV"};
const struct option_spec TABLE_OPTION = {"table", "NAME",
                                         "Print one table, named by its key in the JSON"};
const struct option_spec TOP_OPTION = {
    "top", "N|all", "Rows in each ranked table (default: 10 in text, 1000 in JSON, all in CSV)"};
const struct option_spec INCLUDE_ENV_OPTION = {
    "include-env", nullptr, "Include the environment that logs up to GHC 8.6 hold"};

size_t rows_wanted(const struct arguments *arguments, const struct option_spec *option,
                   size_t usual)
{
    const char *text = option_value(arguments, option);
    uint64_t rows = usual;
    if (g_strcmp0(text, "all") == 0)
        return SIZE_MAX;
    if (text && (!parse_count(text, &rows) || rows == 0))
        fail_command(arguments->command, "--%s %s is not a number of rows, or \"all\"",
                     option->name, text);
    return rows;
}

struct results results_wanted(const struct arguments *arguments, const char *main_table)
{
    static const size_t usual_top[] = {
        [FORMAT_TEXT] = 10, [FORMAT_JSON] = 1000, [FORMAT_CSV] = SIZE_MAX};
    struct results results = {.table = option_value(arguments, &TABLE_OPTION)};
    refuse_both(arguments, &JSON_OPTION, &CSV_OPTION);
    if (has_option(arguments, &JSON_OPTION))
        results.format = FORMAT_JSON;
    if (has_option(arguments, &CSV_OPTION))
        results.format = FORMAT_CSV;
    if (results.format == FORMAT_CSV && !results.table)
        results.table = main_table;
    results.top = rows_wanted(arguments, &TOP_OPTION, usual_top[results.format]);
    return results;
}

static struct table *chosen_table(const struct report *report, const char *key)
{
    g_autoptr(GPtrArray) keys = g_ptr_array_new_null_terminated(1, nullptr, true);
    for (guint i = 0; i < report->tables->len; i++) {
        const struct table *table = report->tables->pdata[i];
        if (table->key)
            g_ptr_array_add(keys, (void *)table->key);
    }
    choose("table", key, (const char *const *)keys->pdata);
    return report_table(report, key);
}

/* CSV has no place for a caveat. */
static void warn_of_caveats(const struct report *report, const struct table *table)
{
    if (table->absent)
        print_warning("%s: %s", table->key, table->absent);
    for (guint i = 0; i < report->notes->len; i++)
        print_warning("%s", (const char *)report->notes->pdata[i]);
}

void print_results(struct results results, const struct report *report,
                   void (*put_text)(struct page *page, const struct report *report))
{
    struct report shown = *report;
    g_autoptr(GPtrArray) only = g_ptr_array_new();
    if (results.table) {
        g_ptr_array_add(only, chosen_table(report, results.table));
        shown.tables = only;
        put_text = page_report;
    }

    struct output out = results.format == FORMAT_TEXT ? output_to_memory() : output_to_stdout();
    if (results.format == FORMAT_JSON) {
        print_json(&out, &shown);
    } else if (results.format == FORMAT_CSV) {
        print_csv(&out, only->pdata[0]);
        warn_of_caveats(report, only->pdata[0]);
    } else {
        struct page page = page_for_stdout(&out);
        put_text(&page, &shown);
        print_paged(output_bytes(&out));
    }
    output_close(&out);
}
