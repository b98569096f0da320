#include "sql/store.h"

#include "sql/values.h"

enum { COMMENT_MARGIN = 34 };

void store_check(struct store store, int status)
{
    if (status != SQLITE_OK && status != SQLITE_DONE && status != SQLITE_ROW)
        fail("cannot write to %s: %s", store.name, sqlite3_errmsg(store.database));
}

void store_run(struct store store, const char *sql)
{
    store_check(store, sqlite3_exec(store.database, sql, nullptr, nullptr, nullptr));
}

struct store store_connect(const char *path, const char *name)
{
    /* One thread uses SQLite, so it needs no locks. Only the first call has an effect. */
    sqlite3_config(SQLITE_CONFIG_SINGLETHREAD);
    sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
    struct store store = {.name = name};
    int status = sqlite3_open_v2(path, &store.database, SQLITE_OPEN_READWRITE, nullptr);
    store_check(store, status);
    return store;
}

struct store store_open(const char *path, const char *name)
{
    struct store store = store_connect(path, name);
    store_run(store, "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; BEGIN");
    return store;
}

void store_commit(struct store store)
{
    store_run(store, "COMMIT");
}

static void append_column(GString *sql, const struct attribute *attribute, bool is_last)
{
    static const char *const types[] = {[TYPE_INTEGER] = " INTEGER",
                                        [TYPE_BOOLEAN] = " BOOLEAN",
                                        [TYPE_TEXT] = " TEXT",
                                        [TYPE_MIXED] = ""};
    g_autofree char *column =
        g_strconcat("  ", attribute->name, types[attribute->type], is_last ? "" : ",", nullptr);
    if (attribute->meaning)
        g_string_append_printf(sql, "%-*s -- %s\n", COMMENT_MARGIN, column, attribute->meaning);
    else
        g_string_append_printf(sql, "%s\n", column);
}

char *table_declaration(const struct relation *relation, column_set columns)
{
    GString *sql = g_string_new(nullptr);
    g_string_printf(sql, "CREATE TABLE %s ( -- %s\n", relation->name, relation->purpose);
    size_t count = relation->attribute_count;
    while (!column_set_has(columns, count - 1))
        count--;
    for (size_t i = 0; i < count; i++) {
        if (column_set_has(columns, i))
            append_column(sql, &relation->attributes[i], i + 1 == count);
    }
    return g_string_free(g_string_append(sql, ");"), false);
}

/*
 * The statement for rows that have these columns. An event has a few of a hundred, and SQLite
 * spends time on each one that a statement names.
 */
struct insert {
    struct evl_bytes row_columns; /* empty for rows that have them all */
    sqlite3_stmt *statement;
};

static void clear_insert(void *insert)
{
    sqlite3_finalize(((struct insert *)insert)->statement);
}

/* The first parameter is the row's id. Its data follow. */
static int parameter_of(size_t position)
{
    return (int)position + 2;
}

static sqlite3_stmt *prepare_insert(struct store store, const struct relation *relation,
                                    column_set columns, const struct row *row)
{
    g_autoptr(GString) names = g_string_new("rowid");
    g_autoptr(GString) values = g_string_new("?1");
    for (size_t i = 0; i < row->count; i++) {
        if (column_set_has(columns, row_column(row, i))) {
            g_string_append_printf(names, ", %s", relation->attributes[row_column(row, i)].name);
            g_string_append_printf(values, ", ?%d", parameter_of(i));
        }
    }
    g_autofree char *sql =
        g_strdup_printf("INSERT INTO %s (%s) VALUES (%s)", relation->name, names->str, values->str);
    sqlite3_stmt *statement;
    store_check(store, sqlite3_prepare_v2(store.database, sql, -1, &statement, nullptr));
    return statement;
}

void store_rows(struct store store, struct table_reading *reading, column_set columns,
                bool keeps_ids)
{
    struct named_table inserts = named_table_new(sizeof(struct insert), clear_insert);
    for (const struct row *row; (row = reading_next(reading));) {
        struct insert *insert = named_table_get(
            &inserts, row->columns ? (struct evl_bytes){row->columns, row->count} : bytes_of(""));
        if (UNLIKELY(!insert->statement))
            insert->statement = prepare_insert(store, reading->relation, columns, row);
        if (keeps_ids)
            sqlite3_bind_int64(insert->statement, 1, reading_row_id(reading, row));
        for (size_t i = 0; i < row->count; i++) {
            if (column_set_has(columns, row_column(row, i)))
                bind_datum(insert->statement, parameter_of(i), &row->data[i]);
        }
        store_check(store, sqlite3_step(insert->statement));
        sqlite3_reset(insert->statement);
    }
    named_table_free(&inserts);
}
