/* What the commands that write a log have in common. */
#pragma once

#include "cli/command.h"
#include "support/output_file.h"

extern const struct option_spec LOG_OUTPUT_OPTION;

/* Wrong usage if it would replace an input or fill a terminal. */
[[nodiscard]] struct output_file open_log_output(const char *path, char *const *inputs,
                                                 size_t input_count);

/* The same for the file that -o names, with the operands as the inputs. */
[[nodiscard]] struct output_file open_log_output_option(const struct arguments *arguments);
