/*
 * SQLite groups rows by sorting them all, on disk. If a query uses only columns with few values, as
 * a count by type does, it is far quicker to count each distinct row, sort those, and repeat them.
 */
#pragma once

#include "sql/plan.h"

struct tally;

/* This reads to the end. */
[[nodiscard]] struct tally *tally_new(struct reading *reading, const struct plan *plan);
void tally_free(struct tally *tally);

/* The rows in the plan's order, with only its columns. Null at the end. */
const struct row *tally_next(struct tally *tally);
