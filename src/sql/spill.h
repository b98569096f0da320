/*
 * A join reads its inner table again for each outer row, and SQLite indexes no virtual table. So a
 * table that is read again and again is copied, with an index, to a temporary database.
 */
#pragma once

#include "sql/plan.h"

/* Copy the plan's columns of these rows into `plan->spill`. */
void spill_fill(struct plan *plan, struct table_reading *reading);

/* A statement that gives each column, of which the unused ones are null, and then the row's id. */
[[nodiscard]] sqlite3_stmt *spill_prepare(const struct plan *plan, const struct relation *relation);

/* Start it again, with these values of the constraints. */
void spill_look_up(const struct plan *plan, sqlite3_stmt *statement, sqlite3_value **values);
