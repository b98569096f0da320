#include "sql/query.h"

#include "export/tables/events.h"
#include "sql/functions.h"
#include "sql/store.h"
#include "sql/values.h"
#include "sql/virtual_tables.h"

/* `sql` is the whole query, and `statement` the part of it that SQLite was given. */
[[noreturn]] static void fail_to_prepare(sqlite3 *database, const char *sql, const char *statement)
{
    static const char advice[] = "`evlog sql --schema` lists the tables and their columns.";
    int offset = sqlite3_error_offset(database);
    if (offset < 0)
        fail_usage("in the query: %s\n%s", sqlite3_errmsg(database), advice);
    const char *place = statement + offset;
    const char *line = sql;
    unsigned line_number = 1;
    for (const char *c = sql; c < place; c++) {
        if (*c == '\n') {
            line = c + 1;
            line_number++;
        }
    }
    g_autofree char *shown = g_strdelimit(g_strndup(line, strcspn(line, "\r\n")), "\t", ' ');
    int column = (int)g_utf8_strlen(line, place - line);
    fail_usage("in the query, at line %u, column %d: %s\n%s\n%*s^\n%s", line_number, column + 1,
               sqlite3_errmsg(database), shown, column, "", advice);
}

/* A JSON object would lose a value whose key comes twice, so the second `a` is `a_2`. */
static GPtrArray *distinct_names(sqlite3_stmt *statement)
{
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    for (int i = 0; i < sqlite3_column_count(statement); i++) {
        const char *given = sqlite3_column_name(statement, i);
        char *name = g_strdup(given);
        for (unsigned n = 2; g_ptr_array_find_with_equal_func(names, name, g_str_equal, nullptr);
             n++) {
            g_free(name);
            name = g_strdup_printf("%s_%u", given, n);
        }
        g_ptr_array_add(names, name);
    }
    return names;
}

static bool step(sqlite3_stmt *statement)
{
    int status = sqlite3_step(statement);
    if (status != SQLITE_ROW && status != SQLITE_DONE)
        fail("the query failed: %s%s", sqlite3_errmsg(sqlite3_db_handle(statement)),
             status == SQLITE_FULL ? "\nSet TMPDIR to a folder with room." : "");
    return status == SQLITE_ROW;
}

static void run_statement(sqlite3_stmt *statement, const struct row_format *format,
                          struct output *out)
{
    bool has_row = step(statement);
    g_autoptr(GPtrArray) names = distinct_names(statement);
    if (names->len == 0)
        return;
    g_autoptr(GPtrArray) blobs = g_ptr_array_new_with_free_func(g_free);
    g_autofree struct datum *data = g_new(struct datum, names->len);
    struct row_writer writer =
        row_writer_begin(format, out, (const char *const *)names->pdata, names->len);
    for (; has_row; has_row = step(statement)) {
        for (guint i = 0; i < names->len; i++)
            data[i] = column_datum(statement, (int)i, blobs);
        row_writer_put(&writer, &(struct row){data, names->len});
        g_ptr_array_set_size(blobs, 0);
    }
    row_writer_end(&writer);
    output_flush(out);
}

void run_query(const char *sql, const struct input *inputs, size_t input_count,
               const struct row_format *format, struct output *out)
{
    /* It is a temporary file, so a table that the query creates need not fit in memory. */
    struct store store = store_connect("", TEMPORARY_NAME);
    add_virtual_tables(store.database, inputs, input_count);
    add_functions(store.database);

    for (const char *next = sql; *next != '\0';) {
        const char *start = next;
        sqlite3_stmt *statement;
        if (sqlite3_prepare_v2(store.database, start, -1, &statement, &next) != SQLITE_OK)
            fail_to_prepare(store.database, sql, start);
        if (statement)
            run_statement(statement, format, out);
        sqlite3_finalize(statement);
    }
    sqlite3_close(store.database);
}

static void put_event_fields(struct output *out, unsigned id)
{
    const struct relation *events = events_relation();
    const char *separator = ": ";
    put_format(out, "--   %s", event_type_name(id));
    for (size_t column = FIRST_FIELD_COLUMN; column < events->attribute_count; column++) {
        if (event_has_column(id, column)) {
            put_format(out, "%s%s", separator, events->attributes[column].name);
            separator = ", ";
        }
    }
    put_char(out, '\n');
}

void put_schema(struct output *out)
{
    for (const struct relation *const *relation = all_relations(); *relation; relation++) {
        g_autofree char *declaration = table_declaration(*relation, ALL_COLUMNS);
        put_format(out, "%s\n\n", declaration);
    }
    put_string(out, "-- The types in `events`, and their fields. The other columns are null.\n");
    for (unsigned id = 0; id < EVL_ID_COUNT; id++) {
        if (event_type_name(id))
            put_event_fields(out, id);
    }
}
