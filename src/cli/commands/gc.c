#include "cli/analysing.h"

static enum exit_code run(const struct arguments *arguments)
{
    return run_analyses(arguments, "pauses", ANALYSES(&PAUSES_ANALYSIS, &NONMOVING_ANALYSIS),
                        page_report);
}

const struct command GC_COMMAND = {
    .name = "gc",
    .operands = "FILE",
    .fewest_operands = 1,
    .most_operands = 1,
    .purpose = "Show the pauses of garbage collection",
    .details = "A pause runs from the request to the end, so it includes the wait for other caps "
               "to stop, which +RTS -s leaves out. It gives percentiles by generation, the longest "
               "pauses, the minimum mutator utilisation and the non-moving collector's phases.",
    .examples = "evlog gc app.eventlog\n"
                "evlog gc --csv --table longest --top 100 app.eventlog",
    .options = OPTIONS(ANALYSIS_OPTIONS, &TOP_OPTION),
    .run = run,
};
