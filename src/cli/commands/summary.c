#include "cli/analysing.h"
#include "cli/budgets.h"

static enum exit_code run(const struct arguments *arguments)
{
    struct results results = results_wanted(arguments, "generations");
    g_autoptr(GArray) budgets = budgets_wanted(arguments, false);
    return summarise(arguments, last_operand(arguments), results, budgets);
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
