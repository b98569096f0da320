/* Completion, from the commands' descriptions. The scripts in completions/ only pass it on. */
#pragma once

#include <stddef.h>

/*
 * `words` are those after the program's name, up to the one at the cursor, and end with null.
 *
 * The first line says what the shell should add by itself: "files", "folders", "programs" or
 * "nothing". Each other line is a whole word to offer, then a tab and its description if it has
 * one.
 */
void print_completions(char *const *words);

/* commands/export.c. Null after the last. */
const char *export_format_name(size_t position);
