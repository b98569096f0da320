/* --help, made from the commands' descriptions. */
#pragma once

#include "cli/command.h"

/* The list ends with null. */
void print_program_help(const struct command *const *commands);
void print_command_help(const struct command *command);
