#include "edit/merge.h"
#include "cli/editing.h"
#include "edit/rescan.h"

static const struct option_spec NO_ALIGN_OPTION = {
    "no-align", nullptr, "Leave the times as they are, so that all the logs start together"};

static const struct option_spec FORCE_OPTION = {
    "force", nullptr, "Replace OUT even if it is a program's own log", 'f'};

/* Whether a file is a log, and not one that a merge has made. */
static bool is_original_log(const char *path)
{
    if (strcmp(path, "-") == 0 || !g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return false;
    evl_reader *reader = evl_reader_open_file(path, nullptr);
    uint64_t events = 0;
    unsigned processes = 0;
    for (struct evl_event event; processes < 2 && evl_reader_next(reader, &event) == EVL_OK;) {
        events++;
        processes += event.id == EVL_CAPSET_CREATE &&
                     evl_decode_capset_create(&event).type == EVL_CAPSET_OS_PROCESS;
    }
    evl_reader_close(reader);
    return events > 0 && processes < 2;
}

static enum exit_code run(const struct arguments *arguments)
{
    char *const *paths = arguments->operands + 1;
    size_t count = arguments->operand_count - 1;
    const char *out = arguments->operands[0];
    check_one_standard_input(arguments, paths, count);
    struct output_file file = open_log_output(out, paths, count);
    if (!has_option(arguments, &FORCE_OPTION) && is_original_log(out))
        fail_usage("%s is a log already, and merge takes its first argument for the output\n"
                   "Name a new file first, or add --force.",
                   out);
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
    .options = OPTIONS(&NO_ALIGN_OPTION, &FORCE_OPTION),
    .run = run,
};
