/* Analysing two logs, and comparing them. */
#pragma once

#include "cli/analysing.h"

struct compared {
    struct analysed *old, *new;
    struct report *report;
};

/* `top` limits the rows of each table. */
struct compared compare_logs(const struct arguments *arguments, const char *old_path,
                             const char *new_path, size_t top);
enum exit_code compared_close(struct compared *compared);
