/*
 * SQLite groups rows by sorting them all. If the key has few values, as in a count by type, it is
 * far quicker to count the rows of each key, sort the keys, and repeat them. Any other columns that
 * the query uses wait in a bucket for each key.
 */
#pragma once

#include "sql/plan.h"

struct tally;

/* This reads to the end. */
[[nodiscard]] struct tally *tally_new(struct table_reading *reading, const struct plan *plan);
void tally_free(struct tally *tally);

/* The rows in the plan's order, with only its columns. Null at the end. */
const struct row *tally_next(struct tally *tally);
