#include "cli/analysing.h"
#include "render/findings_page.h"

static enum exit_code run(const struct arguments *arguments)
{
    return run_analyses(arguments, "findings", ANALYSES(&DIAGNOSIS_ANALYSIS), page_findings);
}

const struct command DIAGNOSE_COMMAND = {
    .name = "diagnose",
    .operands = "FILE",
    .fewest_operands = 1,
    .most_operands = 1,
    .purpose = "Say why the program is slow, and what to change",
    .details = "Each finding has its cause, its cost, the evidence and a next step. The costliest "
               "comes first.",
    .examples = "evlog diagnose app.eventlog\n"
                "evlog diagnose --json app.eventlog | jq -r '.findings[].cause'",
    .options = OPTIONS(ANALYSIS_OPTIONS),
    .run = run,
};
