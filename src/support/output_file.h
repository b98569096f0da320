/*
 * A file that a command writes. It appears whole or not at all: until it is finished it has a
 * temporary name, which is removed if the program fails or is interrupted.
 */
#pragma once

#include "support/output.h"

struct output_file {
    struct output out;
    char *name;           /* for messages */
    char *path;           /* null if it is written in place, as a pipe or a device is */
    char *temporary_path; /* the same */
};

/*
 * End the program, as wrong usage, if `path` is one of the inputs. "-" is standard output as the
 * path, and standard input among the inputs. This lets a command refuse before it does any work.
 */
void refuse_to_replace(const char *path, char *const *inputs, size_t input_count);

/* This refuses in the same way. Any failure ends the program with a message. */
[[nodiscard]] struct output_file output_file_open(const char *path, char *const *inputs,
                                                  size_t input_count);

/* Make a folder and its parents. Those that are still empty when the program ends are removed. */
void output_folder_make(const char *path);

/* Flush it, but leave it unnamed, so that several files can appear together. */
void output_file_close(struct output_file *file);

/* Close it, if it is open, and give it its name. */
void output_file_finish(struct output_file *file);
