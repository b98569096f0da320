#include "analysis/inventory.h"
#include "cli/results.h"
#include "log/log.h"

static bool count_events(void *inventory, const struct evl_event *events, size_t count)
{
    inventory_feed(inventory, events, count);
    return true;
}

static enum evl_status count_some(struct evl_scanner *scanner, void *inventory)
{
    return evl_scanner_feed(scanner, count_events, inventory);
}

static enum exit_code run(const struct arguments *arguments)
{
    struct results results = results_wanted(arguments, "types");
    struct log *log = log_open(last_operand(arguments));
    bool keeps_environment = has_option(arguments, &INCLUDE_ENV_OPTION);
    struct inventory *inventory = inventory_new(keeps_environment);
    struct inventory *rest = inventory_new(keeps_environment);
    if (log_scan_in_halves(log, count_some, inventory, rest))
        inventory_append(inventory, rest);
    inventory_free(rest);

    struct report *report = report_new();
    inventory_report(inventory, &log->scanner.health, log->source.compression, report);
    print_results(results, report, page_report);
    report_free(report);
    inventory_free(inventory);
    return log_close(log);
}

const struct command INFO_COMMAND = {
    .name = "info",
    .operands = "FILE",
    .fewest_operands = 1,
    .most_operands = 1,
    .purpose = "Tell whose log it is, and what is in it",
    .details = "It gives the program and its runtime, the caps, the classes of events that were "
               "recorded, the count and size of each type, and whether the log is complete.",
    .examples = "evlog info app.eventlog\n"
                "evlog info --json app.eventlog | jq .complete",
    .options = OPTIONS(RESULT_OPTIONS, &INCLUDE_ENV_OPTION),
    .run = run,
};
