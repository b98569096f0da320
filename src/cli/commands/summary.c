#include "cli/analysing.h"
#include "cli/budgets.h"
#include "render/summary_page.h"

static enum exit_code run(const struct arguments *arguments)
{
    struct results results = results_wanted(arguments, "generations");
    g_autoptr(GArray) budgets = budgets_wanted(arguments, false);
    struct analysed *analysed =
        analyse(arguments, last_operand(arguments), (struct analysis_options){.top = results.top},
                ANALYSES(&SUMMARY_ANALYSIS));
    print_results(results, analysed->report, page_summary);
    enum exit_code verdict = check_budgets(budgets, nullptr, analysed->report);
    enum exit_code of_log = analysed_close(analysed);
    return verdict != EXIT_DONE ? verdict : of_log;
}

const struct command SUMMARY_COMMAND = {
    .name = "summary",
    .operands = "FILE",
    .fewest_operands = 1,
    .most_operands = 1,
    .purpose = "Show where the time went, and what to change",
    .details = "It accounts for all the time of all caps, rebuilds the figures of +RTS -s, and "
               "ends with the top findings.",
    .examples =
        "evlog app.eventlog\n"
        "evlog summary --from marker:warm --to 1m30s app.eventlog\n"
        "evlog summary --json app.eventlog | jq .allocated_bytes\n"
        "evlog summary --fail-if 'max_pause_ns>10ms' --fail-if 'finding_count>0' app.eventlog",
    .options = OPTIONS(ANALYSIS_OPTIONS, &FAIL_IF_OPTION),
    .run = run,
};
