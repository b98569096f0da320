#include "sql/values.h"

#include "support/text.h"

/* A datum as SQLite takes it. */
struct sql_value {
    int type;
    int64_t integer;
    double real;
    const char *text;
    size_t size;
    sqlite3_destructor_type destructor;
};

static inline struct sql_value value_of(const struct datum *datum, sqlite3_destructor_type kept)
{
    if (datum->kind == DATUM_NULL)
        return (struct sql_value){SQLITE_NULL};
    if (!datum_is_text(datum) && datum->number > INT64_MAX)
        return (struct sql_value){SQLITE_FLOAT, .real = (double)datum->number};
    if (!datum_is_text(datum))
        return (struct sql_value){SQLITE_INTEGER, .integer = (int64_t)datum->number};

    const char *text = datum->text.size > 0 ? (const char *)datum->text.data : "";
    if (datum->kind != DATUM_TEXT || g_utf8_validate_len(text, datum->text.size, nullptr))
        return (struct sql_value){SQLITE_TEXT, .text = text, datum->text.size, kept};
    struct output repaired = output_to_memory();
    put_utf8(&repaired, datum->text);
    return (struct sql_value){SQLITE_TEXT, .text = repaired.start, output_bytes(&repaired).size,
                              g_free};
}

void result_datum(sqlite3_context *context, const struct datum *datum, bool text_lasts)
{
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): that is how SQLite defines it */
    struct sql_value value = value_of(datum, text_lasts ? SQLITE_STATIC : SQLITE_TRANSIENT);
    if (value.type == SQLITE_INTEGER)
        sqlite3_result_int64(context, value.integer);
    else if (value.type == SQLITE_TEXT)
        sqlite3_result_text(context, value.text, (int)value.size, value.destructor);
    else if (value.type == SQLITE_FLOAT)
        sqlite3_result_double(context, value.real);
}

void bind_datum(sqlite3_stmt *statement, int parameter, const struct datum *datum)
{
    struct sql_value value = value_of(datum, SQLITE_STATIC);
    if (value.type == SQLITE_INTEGER)
        sqlite3_bind_int64(statement, parameter, value.integer);
    else if (value.type == SQLITE_TEXT)
        sqlite3_bind_text(statement, parameter, value.text, (int)value.size, value.destructor);
    else if (value.type == SQLITE_FLOAT)
        sqlite3_bind_double(statement, parameter, value.real);
    else
        sqlite3_bind_null(statement, parameter);
}

struct datum column_datum(sqlite3_stmt *statement, int column, GPtrArray *blobs)
{
    int type = sqlite3_column_type(statement, column);
    if (type == SQLITE_NULL)
        return (struct datum){};
    if (type == SQLITE_FLOAT)
        return (struct datum){DATUM_REAL, .real = sqlite3_column_double(statement, column)};
    if (type == SQLITE_INTEGER) {
        int64_t integer = sqlite3_column_int64(statement, column);
        return integer < 0 ? (struct datum){DATUM_NEGATIVE, .number = -(uint64_t)integer}
                           : number_datum((uint64_t)integer);
    }
    struct evl_bytes bytes = {.data = sqlite3_column_blob(statement, column)};
    bytes.size = (size_t)sqlite3_column_bytes(statement, column);
    if (type == SQLITE_TEXT)
        return text_datum(bytes.data ? bytes : bytes_of(""));
    struct output hex = output_to_memory();
    put_hex(&hex, bytes);
    char *text = output_to_string(&hex);
    g_ptr_array_add(blobs, text);
    return word_datum(bytes_of(text));
}
