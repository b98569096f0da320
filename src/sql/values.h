/* Data to SQLite's values, and back. */
#pragma once

#include "export/row.h"
#include "support/output.h"

#include <sqlite3.h>

/* Text is repaired to be UTF-8. SQLite's integers are signed, so from 2^63 a number is a real. */
void result_datum(sqlite3_context *context, const struct datum *datum, bool text_lasts);

/* Text has to last until the statement has been stepped. */
void bind_datum(sqlite3_stmt *statement, int parameter, const struct datum *datum);

/* A blob becomes hexadecimal text, which lasts as long as `blobs`. */
struct datum column_datum(sqlite3_stmt *statement, int column, GPtrArray *blobs);
