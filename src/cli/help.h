/* --help, made from the commands' descriptions, and the parts of it that the man pages share. */
#pragma once

#include "cli/command.h"

struct definition {
    const char *term, *text;
};

extern const struct program_help {
    const char *purpose, *usage, *details, *examples;
    const struct definition *exit_codes; /* the last has no term */
} PROGRAM_HELP;

/* Of the first word after the program's name. */
bool asks_for_help(const char *word);

/* As in "evlog cut [OPTION...] FILE -o OUT". */
[[nodiscard]] char *usage_of(const struct command *command);

/* Paragraphs, with "\n" between them. */
[[nodiscard]] char *description_of(const struct command *command);

/* As in "-o, --output OUT". */
[[nodiscard]] char *synopsis_of(const struct option_spec *option);

void print_program_help(void);
void print_command_help(const struct command *command);
