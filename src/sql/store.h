/* Relations as ordinary tables of a database. */
#pragma once

#include "sql/reading.h"

#include <sqlite3.h>

/* A set of columns, as SQLite has it: a bit for each, but the last bit is for all from there on. */
typedef uint64_t column_set;

static constexpr column_set ALL_COLUMNS = UINT64_MAX;

static inline column_set column_set_of(size_t column)
{
    return UINT64_C(1) << min_u64(column, 63);
}

static inline bool column_set_has(column_set set, size_t column)
{
    return (set & column_set_of(column)) != 0;
}

static constexpr char TEMPORARY_NAME[] = "a temporary file (set TMPDIR to a folder with room)";

/* A database that is being filled. Any failure ends the program, with a message that names it. */
struct store {
    sqlite3 *database;
    const char *name;
};

/* An empty path is a temporary file. */
[[nodiscard]] struct store store_connect(const char *path, const char *name);

/* The same, in one transaction and with no journal, since a failure discards it all. */
[[nodiscard]] struct store store_open(const char *path, const char *name);
void store_commit(struct store store);

void store_check(struct store store, int status);
void store_run(struct store store, const char *sql);

/*
 * The CREATE TABLE statement for some of a relation's columns, with their meanings. For g_free().
 */
[[nodiscard]] char *table_declaration(const struct relation *relation, column_set columns);

/* Add the rows of a reading to the table that was declared in the same way. */
void store_rows(struct store store, struct table_reading *reading, column_set columns,
                bool keeps_ids);
