#include "select/ticky.h"
#include "cli/results.h"
#include "cli/selecting.h"

static const char *const ORDERS[] = {[TICKY_BY_ALLOCATED] = "allocated",
                                     [TICKY_BY_ENTRIES] = "entries",
                                     [TICKY_BY_CLOSURES] = "closures",
                                     nullptr};

static const struct option_spec SORT_OPTION = {
    "sort", "KEY", "Rank by allocated (the default), entries or closures", .choices = ORDERS};

static enum exit_code run(const struct arguments *arguments)
{
    struct results results = results_wanted(arguments, "counters");
    enum ticky_order order = TICKY_BY_ALLOCATED;
    if (has_option(arguments, &SORT_OPTION))
        order = (enum ticky_order)choose("order", option_value(arguments, &SORT_OPTION), ORDERS);
    struct range range;
    struct log *log = open_range(arguments, last_operand(arguments), &range);

    struct model *model = log_new_model(log, range);
    struct ticky_totals *totals = read_ticky(log, model);

    struct report *report = report_new();
    ticky_report(totals, order, results.top, report);
    print_results(results, report, page_report);
    report_free(report);
    ticky_totals_free(totals);
    model_free(model);
    return log_close(log);
}

const struct command TICKY_COMMAND = {
    .name = "ticky",
    .operands = "FILE",
    .fewest_operands = 1,
    .most_operands = 1,
    .purpose = "Show each ticky counter's entries and allocation",
    .details = "Build with -ticky (GHC 9.2 or later) and run with +RTS -lT. Allocated is what a "
               "closure's code allocated. Closures is the size of all its instances, and needs "
               "-ticky-allocd. With -finfo-table-map, each counter gets its source location.",
    .examples = "evlog ticky app.eventlog\n"
                "evlog ticky --sort entries --from 1s --top 30 app.eventlog",
    .options = OPTIONS(RANGE_OPTIONS, &SORT_OPTION, &TOP_OPTION, RESULT_OPTIONS),
    .run = run,
};
