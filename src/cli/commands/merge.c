#include "edit/merge.h"
#include "cli/editing.h"
#include "edit/rescan.h"

static const struct option_spec NO_ALIGN_OPTION = {
    "no-align", nullptr, "Leave the times as they are, so that all the logs start together"};

static void check_one_standard_input(const struct arguments *arguments, char *const *paths,
                                     size_t count)
{
    size_t uses = 0;
    for (size_t i = 0; i < count; i++)
        uses += strcmp(paths[i], "-") == 0;
    if (uses > 1)
        fail_command(arguments->command, "only one input can be standard input");
}

static enum exit_code run(const struct arguments *arguments)
{
    char *const *paths = arguments->operands + 1;
    size_t count = arguments->operand_count - 1;
    check_one_standard_input(arguments, paths, count);
    struct output_file file = open_log_output(arguments->operands[0], paths, count);
    g_autofree struct log **logs = g_new(struct log *, count);
    for (size_t i = 0; i < count; i++)
        logs[i] = log_open_to_rescan(paths[i]);

    merge_logs(logs, count, !has_option(arguments, &NO_ALIGN_OPTION), &file.out);
    output_file_finish(&file);
    enum exit_code code = EXIT_DONE;
    for (size_t i = 0; i < count; i++) {
        if (log_close(logs[i]) != EXIT_DONE)
            code = EXIT_DAMAGED;
    }
    return code;
}

const struct command MERGE_COMMAND = {
    .name = "merge",
    .operands = "OUT IN1 IN2 [IN...]",
    .fewest_operands = 3,
    .most_operands = SIZE_MAX,
    .purpose = "Make one log of several",
    .details = "The logs may come from any versions of GHC. The first keeps its ids; the caps, "
               "threads, capsets and other ids of the rest are renumbered where they would clash. "
               "The clocks are aligned by each log's wall-clock time.",
    .examples = "evlog merge both.eventlog client.eventlog server.eventlog\n"
                "evlog merge --no-align runs.eventlog before.eventlog after.eventlog",
    .options = OPTIONS(&NO_ALIGN_OPTION),
    .run = run,
};
