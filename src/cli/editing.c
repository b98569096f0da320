#include "cli/editing.h"

#include "cli/terminal.h"

const struct option_spec LOG_OUTPUT_OPTION = {"output", "OUT",
                                              "The log to write; - is standard output", 'o'};

struct output_file open_log_output(const char *path, char *const *inputs, size_t input_count)
{
    if (strcmp(path, "-") == 0 && stdout_is_terminal())
        fail_usage("standard output is a terminal\nName a file, or pipe the log on.");
    struct output_file file = output_file_open(path, inputs, input_count);
    output_pack_as(&file.out, path);
    return file;
}

struct output_file open_log_output_option(const struct arguments *arguments)
{
    const char *path = option_value(arguments, &LOG_OUTPUT_OPTION);
    if (!path || *path == '\0')
        fail_command(arguments->command, "%s needs -o OUT, the log to write",
                     arguments->command->name);
    return open_log_output(path, arguments->operands, arguments->operand_count);
}
