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

struct store store_open(const char *path, const char *name)
{
    struct store store = {.name = name};
    int status = sqlite3_open_v2(path, &store.database, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX,
                                 nullptr);
    store_check(store, status);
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

/* The first parameter is the row's id. The others are numbered by their columns. */
static int parameter_of(size_t column)
{
    return (int)column + 2;
}

static sqlite3_stmt *prepare_insert(struct store store, const struct relation *relation,
                                    column_set columns)
{
    g_autoptr(GString) names = g_string_new("rowid");
    g_autoptr(GString) values = g_string_new("?1");
    for (size_t i = 0; i < relation->attribute_count; i++) {
        if (column_set_has(columns, i)) {
            g_string_append_printf(names, ", %s", relation->attributes[i].name);
            g_string_append_printf(values, ", ?%d", parameter_of(i));
        }
    }
    g_autofree char *sql =
        g_strdup_printf("INSERT INTO %s (%s) VALUES (%s)", relation->name, names->str, values->str);
    sqlite3_stmt *insert;
    store_check(store, sqlite3_prepare_v2(store.database, sql, -1, &insert, nullptr));
    return insert;
}

void store_rows(struct store store, struct table_reading *reading, column_set columns,
                bool keeps_ids)
{
    sqlite3_stmt *insert = prepare_insert(store, reading->relation, columns);
    for (const struct row *row; (row = reading_next(reading));) {
        if (keeps_ids)
            sqlite3_bind_int64(insert, 1, reading_row_id(reading, row));
        for (size_t i = 0; i < row->count; i++) {
            if (column_set_has(columns, row_column(row, i)))
                bind_datum(insert, parameter_of(row_column(row, i)), &row->data[i]);
        }
        store_check(store, sqlite3_step(insert));
        sqlite3_reset(insert);
        /* The next row may be an event without these fields. */
        for (size_t i = 0; row->columns && i < row->count; i++) {
            if (column_set_has(columns, row->columns[i]))
                sqlite3_bind_null(insert, parameter_of(row->columns[i]));
        }
    }
    sqlite3_finalize(insert);
}
