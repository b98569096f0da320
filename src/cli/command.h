/* A command, in one description that drives its options, help, man page and completion. */
#pragma once

#include "support/message.h"

#include <glib.h>
#include <stdint.h>

struct option_spec {
    const char *name;
    const char *value; /* what the help calls its value, and completion.c too; null for a switch */
    const char *help;
    char letter;                /* may be 0 */
    const char *const *choices; /* to complete, ending with null; may be null */
};

/* Every command has it, though none lists it. */
extern const struct option_spec HELP_OPTION;

/* A list of options, for a command's `options`. */
#define OPTIONS(...) ((const struct option_spec *const[]){__VA_ARGS__, nullptr})

struct arguments {
    const struct command *command;
    char **operands;
    size_t operand_count;
    GHashTable *values; /* by option: a GPtrArray of strings that ends with null */
};

struct command {
    const char *name;
    const char *operands; /* for the usage line */
    size_t fewest_operands, most_operands;
    bool takes_hp_files;
    const char *purpose; /* one line */
    const char *details; /* a paragraph, or several with "\n" between them */
    const char *examples;
    const struct option_spec *const *options;
    enum exit_code (*run)(const struct arguments *arguments);
};

#define COMMAND(NAME) extern const struct command NAME##_COMMAND;
#include "cli/commands.def"

/* It ends with null. */
extern const struct command *const COMMANDS[];

/* Null if there is none. */
const struct command *command_named(const char *name);

/* Wrong usage and --help end the program. `argv[0]` is skipped. */
struct arguments parse_arguments(const struct command *command, int argc, char **argv);
void arguments_free(struct arguments *arguments);

/* All the values given for an option, ending with null; or null if it was not given. */
const char *const *option_values(const struct arguments *arguments,
                                 const struct option_spec *option);

/* The last value given, "" for a switch, or null. */
const char *option_value(const struct arguments *arguments, const struct option_spec *option);

static inline bool has_option(const struct arguments *arguments, const struct option_spec *option)
{
    return option_values(arguments, option) != nullptr;
}

static inline const char *last_operand(const struct arguments *arguments)
{
    return arguments->operands[arguments->operand_count - 1];
}

/* These two end the program, as wrong usage, if they have to. */
void refuse_both(const struct arguments *arguments, const struct option_spec *one,
                 const struct option_spec *other);
void check_one_standard_input(const struct arguments *arguments, char *const *paths, size_t count);

/* The position of `word` among `choices`, which ends with null. Any other word is wrong usage. */
size_t choose(const char *what, const char *word, const char *const *choices);

/* End the program as wrong usage, and point to the command's help. */
[[noreturn, gnu::format(printf, 2, 3)]] void fail_command(const struct command *command,
                                                          const char *format, ...);
