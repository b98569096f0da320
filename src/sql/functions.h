/* What SQLite lacks: the aggregate percentile(value, percent), and the operator REGEXP. */
#pragma once

#include <sqlite3.h>

void add_functions(sqlite3 *database);
