#include "cli/analysing.h"

static enum exit_code run(const struct arguments *arguments)
{
    return run_analyses(arguments, "spans", ANALYSES(&SPANS_ANALYSIS), page_report);
}

const struct command SPANS_COMMAND = {
    .name = "spans",
    .operands = "FILE",
    .fewest_operands = 1,
    .most_operands = 1,
    .purpose = "Show how long the program's own spans took, and why",
    .details = "A span runs from the message \"START name\" to \"STOP name\"; in \"START 7 name\" "
               "the number tells overlapping spans apart. Spans of the opentelemetry library, "
               "which haskell-language-server uses, are read too.",
    .examples = "evlog spans app.eventlog\n"
                "evlog spans --start 'begin ' --stop 'end ' --top all app.eventlog",
    .options = OPTIONS(ANALYSIS_OPTIONS, &START_OPTION, &STOP_OPTION, &TOP_OPTION),
    .run = run,
};
