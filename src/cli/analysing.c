#include "cli/analysing.h"

#include "cli/budgets.h"
#include "render/summary_page.h"
#include "select/lookup.h"

const struct option_spec START_OPTION = {
    "start", "PREFIX", "What a message that starts a span begins with (default: \"START \")"};
const struct option_spec STOP_OPTION = {
    "stop", "PREFIX", "What a message that stops a span begins with (default: \"STOP \")"};

static struct evl_bytes prefix_option(const struct arguments *arguments,
                                      const struct option_spec *option, const char *usual)
{
    return bytes_of(has_option(arguments, option) ? option_value(arguments, option) : usual);
}

struct span_prefixes prefixes_wanted(const struct arguments *arguments)
{
    struct span_prefixes prefixes = {prefix_option(arguments, &START_OPTION, "START "),
                                     prefix_option(arguments, &STOP_OPTION, "STOP ")};
    if (bytes_equal(prefixes.start, prefixes.stop))
        fail_command(arguments->command, "--start and --stop must differ");
    return prefixes;
}

struct analysed *analyse(const struct arguments *arguments, const char *path,
                         struct analysis_options wanted, const struct analysis *const *analyses)
{
    struct analysed *analysed = g_new0(struct analysed, 1);
    struct analysis_options *options = &analysed->options;
    *options = wanted;
    options->prefixes = prefixes_wanted(arguments);

    struct range range;
    analysed->log = open_range(arguments, path, &range);
    if (has_option(arguments, &THREAD_OPTION))
        options->threads = find_threads(analysed->log, option_values(arguments, &THREAD_OPTION));
    options->health = &analysed->log->scanner.health;
    analysed->model = log_new_model(analysed->log, range);
    analysed->analyses = analyses_start(analysed->model, options, analyses);
    log_run_model(analysed->log, analysed->model);
    analysed->report = analyses_report(&analysed->analyses, analysed->log);
    return analysed;
}

enum exit_code analysed_close(struct analysed *analysed)
{
    report_free(analysed->report);
    analyses_free(&analysed->analyses);
    model_free(analysed->model);
    g_clear_pointer(&analysed->options.threads, g_hash_table_unref);
    enum exit_code code = log_close(analysed->log);
    g_free(analysed);
    return code;
}

enum exit_code run_analyses(const struct arguments *arguments, const char *main_table,
                            const struct analysis *const *analyses,
                            void (*put_text)(struct page *page, const struct report *report))
{
    struct results results = results_wanted(arguments, main_table);
    struct analysed *analysed = analyse(arguments, last_operand(arguments),
                                        (struct analysis_options){.top = results.top}, analyses);
    print_results(results, analysed->report, put_text);
    return analysed_close(analysed);
}

enum exit_code summarise(const struct arguments *arguments, const char *path,
                         struct results results, const GArray *budgets)
{
    static const struct analysis *const analyses[] = {&SUMMARY_ANALYSIS, nullptr};
    struct analysed *analysed =
        analyse(arguments, path, (struct analysis_options){.top = results.top}, analyses);
    print_results(results, analysed->report, page_summary);
    enum exit_code verdict = check_budgets(budgets, nullptr, analysed->report);
    enum exit_code of_log = analysed_close(analysed);
    return verdict != EXIT_DONE ? verdict : of_log;
}
