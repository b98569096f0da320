/* Text that arrives in any order of keys and leaves grouped by key, through a temporary file. */
#pragma once

#include "support/output.h"

struct groups;

[[nodiscard]] struct groups *groups_new(void);
void groups_free(struct groups *groups);

/* Where to write more text for this key, until the next call. */
struct output *groups_output(struct groups *groups, uint64_t key);

/* Write each group, in ascending order of keys, after the heading that `put_heading` gives it. */
void groups_print(struct groups *groups, struct output *out,
                  void (*put_heading)(struct output *out, uint64_t key));
