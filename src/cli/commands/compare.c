#include "cli/budgets.h"
#include "cli/comparing.h"

static enum exit_code run(const struct arguments *arguments)
{
    struct results results = results_wanted(arguments, "time");
    g_autoptr(GArray) budgets = budgets_wanted(arguments, true);
    struct compared compared =
        compare_logs(arguments, arguments->operands[0], arguments->operands[1], results.top);
    print_results(results, compared.report, page_report);
    enum exit_code verdict = check_budgets(budgets, compared.old->report, compared.new->report);
    enum exit_code of_logs = compared_close(&compared);
    return verdict != EXIT_DONE ? verdict : of_logs;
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
