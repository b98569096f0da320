/* Opening the logs of `export` and `sql`, as the options say. */
#pragma once

#include "cli/analysing.h"
#include "export/input.h"

extern const struct option_spec NAME_OPTION;

/* The options that say what is in the tables, beyond the filters. */
#define CONTENT_OPTIONS &START_OPTION, &STOP_OPTION, &SOURCE_OPTION, &INCLUDE_ENV_OPTION

/* End the program, as wrong usage, unless the first `count` operands can be told apart. */
void check_input_names(const struct arguments *arguments, size_t count);

[[nodiscard]] struct input input_open(const struct arguments *arguments, const char *path);

/* The result is the worse of `so_far` and the exit code that the log earns. */
enum exit_code input_close(struct input *input, enum exit_code so_far);
