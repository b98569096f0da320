/* Each relation as a virtual table, which reads the logs as a query runs. */
#pragma once

#include "export/input.h"

#include <sqlite3.h>

/* The inputs have to outlive the database. */
void add_virtual_tables(sqlite3 *database, const struct input *inputs, size_t input_count);
