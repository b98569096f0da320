/*
 * A folder of compressed JSON lines, partitioned as Hive does it, for Spark and DuckDB:
 *
 *     TABLE/log=NAME/part-00000.json.gz
 *     events/type=TYPE/log=NAME/part-00000.json.gz
 */
#pragma once

#include "export/relation.h"

struct data_set {
    const char *folder;
    const struct relation *const *relations; /* written in this order, and removed in reverse */
    size_t relation_count;
    char *const *input_paths; /* which must not be replaced */
    size_t input_count;
};

/* This replaces what those relations had of a log with the same name, and touches no other. */
void data_set_add(const struct data_set *set, const struct input *input);
