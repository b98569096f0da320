#include "cli/inputs.h"

#include "cli/terminal.h"
#include "support/text.h"

const struct option_spec NAME_OPTION = {"name", "NAME",
                                        "What the column `log` calls the log (default: its path)"};

void check_input_names(const struct arguments *arguments, size_t count)
{
    const char *name = option_value(arguments, &NAME_OPTION);
    if (name && (count > 1 || *name == '\0'))
        fail_command(arguments->command, "--name takes one name, for one FILE");
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < count; i++) {
        if (!g_hash_table_add(seen, arguments->operands[i]))
            fail_usage("%s is named twice, which would count it twice", arguments->operands[i]);
    }
}

struct input input_open(const struct arguments *arguments, const char *path)
{
    struct input input = {
        .prefixes = prefixes_wanted(arguments),
        .tick_source = tick_source_wanted(arguments),
        .includes_env = has_option(arguments, &INCLUDE_ENV_OPTION),
        .warnings = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr),
    };
    input.log = open_filtered(arguments, path, &input.filter);
    input.log->hides_progress = stdout_is_terminal();
    const char *name = option_value(arguments, &NAME_OPTION);
    input.name = name ? text_for_terminal(bytes_of(name)) : g_strdup(input.log->name);
    return input;
}

enum exit_code input_close(struct input *input, enum exit_code so_far)
{
    filter_free(&input->filter);
    g_free(input->name);
    g_hash_table_unref(input->warnings);
    enum exit_code code = log_close(input->log);
    return code != EXIT_DONE ? code : so_far;
}
