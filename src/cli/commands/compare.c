#include "analysis/comparison.h"
#include "cli/analysing.h"
#include "cli/budgets.h"

static enum exit_code run(const struct arguments *arguments)
{
    struct results results = results_wanted(arguments, "time");
    g_autoptr(GArray) budgets = budgets_wanted(arguments, true);
    const struct analysis *const *analyses =
        ANALYSES(&SUMMARY_ANALYSIS, &PAUSES_ANALYSIS, &THREADS_ANALYSIS, &SPANS_ANALYSIS);
    struct analysis_options options = {.top = SIZE_MAX, .is_for_comparison = true};
    struct analysed *old = analyse(arguments, arguments->operands[0], options, analyses);
    struct analysed *new = analyse(arguments, arguments->operands[1], options, analyses);

    struct report *comparison = report_new();
    struct table *logs = report_add_record(comparison, nullptr, "Runs");
    record_add(logs, "old", "Old", string_cell(old->log->name));
    record_add(logs, "new", "New", string_cell(new->log->name));
    compare_reports(old->report, new->report, results.top, comparison);
    print_results(results, comparison, page_report);
    report_free(comparison);

    enum exit_code verdict = check_budgets(budgets, old->report, new->report);
    enum exit_code of_old = analysed_close(old);
    enum exit_code of_new = analysed_close(new);
    return verdict != EXIT_DONE ? verdict : MAX(of_old, of_new);
}

const struct command COMPARE_COMMAND = {
    .name = "compare",
    .operands = "OLD NEW",
    .fewest_operands = 2,
    .most_operands = 2,
    .purpose = "Show two runs side by side, and the findings that came and went",
    .details =
        "A limit of --fail-if with a sign is on the change from OLD to NEW. One with no sign "
        "is on NEW. It can also name a row, as in spans.request.p99_ns.",
    .examples = "evlog compare before.eventlog after.eventlog\n"
                "evlog compare --fail-if 'allocated_bytes>+5%' main.eventlog branch.eventlog",
    .options = OPTIONS(ANALYSIS_OPTIONS, &FAIL_IF_OPTION, &START_OPTION, &STOP_OPTION, &TOP_OPTION),
    .run = run,
};
