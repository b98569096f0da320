#include "analysis/summary.h"

#include "cli/results.h"
#include "cli/selecting.h"
#include "render/summary_page.h"

static enum exit_code run(const struct arguments *arguments)
{
    struct results results = results_wanted(arguments, "generations");
    struct range range;
    struct log *log = open_range(arguments, last_operand(arguments), &range);
    struct model *model = log_new_model(log, range);
    struct summary *summary = summary_new(model);
    log_run_model(log, model);

    struct report *report = report_new();
    summary_report(summary, report);
    print_results(results, report, page_summary);
    report_free(report);
    summary_free(summary);
    model_free(model);
    return log_close(log);
}

const struct command SUMMARY_COMMAND = {
    .name = "summary",
    .operands = "FILE",
    .fewest_operands = 1,
    .most_operands = 1,
    .purpose = "Show where the time went, and what to change",
    .details = "It accounts for all the time of all caps, and rebuilds the figures of +RTS -s.",
    .examples = "evlog app.eventlog\n"
                "evlog summary --from marker:warm --to 1m30s app.eventlog\n"
                "evlog summary --json app.eventlog | jq .allocated_bytes",
    .options = OPTIONS(RANGE_OPTIONS, RESULT_OPTIONS),
    .run = run,
};
