#include "edit/cut.h"
#include "cli/editing.h"
#include "cli/selecting.h"

static bool has_filter(const struct arguments *arguments)
{
    const struct option_spec *const *option = OPTIONS(FILTER_OPTIONS);
    while (*option && !has_option(arguments, *option))
        option++;
    return *option != nullptr;
}

static enum exit_code run(const struct arguments *arguments)
{
    struct output_file file = open_log_output_option(arguments);
    struct filter filter;
    struct log *log = open_filtered(arguments, last_operand(arguments), &filter);
    log_warn_of_mixed_runs(log);
    if (has_filter(arguments))
        cut_log(log, &filter, &file.out);
    else
        rewrite_log(log, &file.out);
    output_file_finish(&file);
    filter_free(&filter);
    return log_close(log);
}

const struct command CUT_COMMAND = {
    .name = "cut",
    .operands = "FILE -o OUT",
    .fewest_operands = 1,
    .most_operands = 1,
    .purpose = "Make a smaller log from a part of one",
    .details =
        "It keeps the events that `show` would print with the same filters, and what they "
        "need: the process's details, the threads' creations and labels, and definitions. "
        "Those from outside the range get the time of its start.\n"
        "With no filter it rewrites the log, which repairs one that is cut short or damaged.",
    .examples = "evlog cut app.eventlog --from 1.2s --to 1.3s -o pause.eventlog\n"
                "evlog cut app.eventlog --thread worker -o worker.eventlog\n"
                "evlog cut killed.eventlog -o repaired.eventlog",
    .options = OPTIONS(&LOG_OUTPUT_OPTION, FILTER_OPTIONS),
    .run = run,
};
