/* What the fuzz targets share: running the program's commands in this process, and checking. */
#pragma once

#include "support/containers.h"
#include "support/message.h"

/* Each target defines the first. It may define the second, which is called once, before it. */
void fuzz(struct evl_bytes input);
void fuzz_set_up(void);

/* A broken promise is a fault, as a crash is. */
#define REQUIRE(condition) g_assert(condition)

/* Put these bytes in the file "in" of the working folder, which is the target's own. */
void write_input(struct evl_bytes bytes);

/* As `evlog WORD...` would, with "in" as standard input. */
enum exit_code run_words(char **words);

/* The same for words with spaces between them, and the shell's quotes. */
[[gnu::format(printf, 1, 2)]] enum exit_code run_line(const char *format, ...);

/* What the last command printed, for bytes_free(). */
[[nodiscard]] struct evl_bytes read_output(void);

static inline bool gave_results(enum exit_code code)
{
    return code == EXIT_DONE || code == EXIT_DAMAGED;
}

/* The input up to its first NUL, for g_free(). */
static inline char *input_text(struct evl_bytes input)
{
    return (char *)bytes_copy(input).data;
}
