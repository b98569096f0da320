/* A SQLite database with the same tables as `evlog sql` has. */
#pragma once

#include "export/relation.h"
#include "support/output_file.h"

struct database_file;

/* `relations` ends with null. It and `file` have to outlive the result. */
[[nodiscard]] struct database_file *database_file_begin(struct output_file *file,
                                                        const struct relation *const *relations);
void database_file_add(struct database_file *database, const struct input *input);

/* After this, the output file can be finished. */
void database_file_end(struct database_file *database);
