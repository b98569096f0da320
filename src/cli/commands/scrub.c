#include "edit/scrub.h"
#include "cli/editing.h"

static const struct option_spec TEXT_OPTION = {
    "text", nullptr, "Also replace messages, labels, names and source paths by pseudonyms"};

static enum exit_code run(const struct arguments *arguments)
{
    struct output_file file = open_log_output_option(arguments);
    struct log *log = log_open_sorted(last_operand(arguments));
    log_warn_of_mixed_runs(log);
    scrub_log(log, has_option(arguments, &TEXT_OPTION), &file.out);
    output_file_finish(&file);
    return log_close(log);
}

const struct command SCRUB_COMMAND = {
    .name = "scrub",
    .operands = "FILE -o OUT",
    .fewest_operands = 1,
    .most_operands = 1,
    .purpose = "Make a log fit to attach to a bug report",
    .details = "It drops the environment, the arguments, and any events and bytes that evlog does "
               "not understand. Messages and labels stay, unless --text replaces them; one text "
               "then always gets one pseudonym. Timings are not touched.",
    .examples = "evlog scrub app.eventlog -o report.eventlog\n"
                "evlog scrub --text app.eventlog -o report.eventlog",
    .options = OPTIONS(&LOG_OUTPUT_OPTION, &TEXT_OPTION),
    .run = run,
};
