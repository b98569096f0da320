#include "cli/command.h"

#include "cli/help.h"

#include <getopt.h>

/* getopt_long() gives this, plus the option's position, for an option with no letter. */
static constexpr int FIRST_LONG_CODE = 256;

const struct option_spec HELP_OPTION = {"help", nullptr, "Show this help", 'h'};

const struct command *const COMMANDS[] = {
#define COMMAND(NAME) &NAME##_COMMAND,
#include "cli/commands.def"
    nullptr,
};

const struct command *command_named(const char *name)
{
    for (size_t i = 0; COMMANDS[i]; i++) {
        if (strcmp(COMMANDS[i]->name, name) == 0)
            return COMMANDS[i];
    }
    return nullptr;
}

void fail_command(const struct command *command, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *problem = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *usage = usage_of(command);
    fail_usage("%s\nUsage: %s\nSee: evlog %s --help", problem, usage, command->name);
}

static int code_of(const struct command *command, size_t position)
{
    char letter = command->options[position]->letter;
    return letter ? letter : FIRST_LONG_CODE + (int)position;
}

static void add_value(struct arguments *arguments, int code, const char *value)
{
    const struct command *command = arguments->command;
    size_t position = 0;
    while (command->options[position] && code_of(command, position) != code)
        position++;
    const struct option_spec *option = command->options[position];
    GPtrArray *values = g_hash_table_lookup(arguments->values, option);
    if (!values) {
        values = g_ptr_array_new_null_terminated(1, nullptr, true);
        g_hash_table_insert(arguments->values, (void *)option, values);
    }
    g_ptr_array_add(values, (void *)(value ? value : ""));
}

/*
 * getopt_long() takes any prefix, so that --to could mean --top, and a new option break a script.
 */
static void refuse_abbreviation(const struct command *command, const char *name, char *const *argv)
{
    const char *word = argv[optarg == argv[optind - 1] ? optind - 2 : optind - 1];
    int length = (int)strcspn(word, "=");
    if ((size_t)length != strlen("--") + strlen(name))
        fail_command(command, "%s has no option %.*s", command->name, length, word);
}

static void parse_options(struct arguments *arguments, int argc, char **argv)
{
    const struct command *command = arguments->command;
    g_autoptr(GArray) table = g_array_new(true, true, sizeof(struct option));
    g_autoptr(GString) letters = g_string_new(":h");
    struct option help = {HELP_OPTION.name, no_argument, nullptr, HELP_OPTION.letter};
    g_array_append_val(table, help);
    for (size_t i = 0; command->options[i]; i++) {
        const struct option_spec *spec = command->options[i];
        struct option entry = {spec->name, spec->value ? required_argument : no_argument, nullptr,
                               code_of(command, i)};
        g_array_append_val(table, entry);
        if (spec->letter)
            g_string_append_printf(letters, "%c%s", spec->letter, spec->value ? ":" : "");
    }

    const struct option *options = &g_array_index(table, struct option, 0);
    for (int code, index = -1;
         (code = getopt_long(argc, argv, letters->str, options, &index)) != -1; index = -1) {
        if (index >= 0)
            refuse_abbreviation(command, options[index].name, argv);
        if (code == HELP_OPTION.letter) {
            print_command_help(command);
            exit(EXIT_DONE);
        }
        if (code == ':')
            fail_command(command, "%s needs a value", argv[optind - 1]);
        if (code == '?' && optopt > 0 && !g_str_has_prefix(argv[optind - 1], "--"))
            fail_command(command, "%s has no option -%c", command->name, optopt);
        if (code == '?')
            fail_command(command, "%s has no option %s", command->name, argv[optind - 1]);
        add_value(arguments, code, optarg);
    }
}

static void free_values(void *values)
{
    g_ptr_array_unref(values);
}

struct arguments parse_arguments(const struct command *command, int argc, char **argv)
{
    struct arguments arguments = {
        .command = command,
        .values = g_hash_table_new_full(nullptr, nullptr, nullptr, free_values),
    };
    parse_options(&arguments, argc, argv);
    arguments.operands = argv + optind;
    arguments.operand_count = (size_t)(argc - optind);
    if (arguments.operand_count < command->fewest_operands)
        fail_command(command, "%s needs %s", command->name, command->operands);
    if (arguments.operand_count > command->most_operands)
        fail_command(command, "one argument too many: %s",
                     arguments.operands[command->most_operands]);
    return arguments;
}

void arguments_free(struct arguments *arguments)
{
    g_hash_table_unref(arguments->values);
}

const char *const *option_values(const struct arguments *arguments,
                                 const struct option_spec *option)
{
    const GPtrArray *values = g_hash_table_lookup(arguments->values, option);
    return values ? (const char *const *)values->pdata : nullptr;
}

const char *option_value(const struct arguments *arguments, const struct option_spec *option)
{
    const GPtrArray *values = g_hash_table_lookup(arguments->values, option);
    return values ? values->pdata[values->len - 1] : nullptr;
}

void refuse_both(const struct arguments *arguments, const struct option_spec *one,
                 const struct option_spec *other)
{
    if (has_option(arguments, one) && has_option(arguments, other))
        fail_command(arguments->command, "choose one of --%s and --%s", one->name, other->name);
}

void check_one_standard_input(const struct arguments *arguments, char *const *paths, size_t count)
{
    size_t uses = 0;
    for (size_t i = 0; i < count; i++)
        uses += strcmp(paths[i], "-") == 0;
    if (uses > 1)
        fail_command(arguments->command, "only one input can be standard input");
}

size_t choose(const char *what, const char *word, const char *const *choices)
{
    for (size_t i = 0; choices[i]; i++) {
        if (strcmp(word, choices[i]) == 0)
            return i;
    }
    g_autofree char *list = g_strjoinv(", ", (char **)choices);
    fail_usage("unknown %s \"%s\"\nChoose from: %s", what, word, list);
}
