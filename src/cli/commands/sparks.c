#include "cli/analysing.h"

static enum exit_code run(const struct arguments *arguments)
{
    return run_analyses(arguments, "cap_sparks", ANALYSES(&SPARKS_ANALYSIS), page_report);
}

const struct command SPARKS_COMMAND = {
    .name = "sparks",
    .operands = "FILE",
    .fewest_operands = 1,
    .most_operands = 1,
    .purpose = "Show what became of sparks, and how long they ran",
    .details = "The durations need a log made with +RTS -lf.",
    .examples = "evlog sparks app.eventlog\n"
                "evlog sparks --csv --table durations app.eventlog",
    .options = OPTIONS(ANALYSIS_OPTIONS),
    .run = run,
};
