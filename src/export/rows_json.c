#include "export/row_writer.h"
#include "support/containers.h"
#include "support/text.h"

#include <math.h>

static constexpr uint64_t LARGEST_SAFE_INTEGER = (UINT64_C(1) << 53) - 1;

/* The fewest digits that read back as the same number. */
static void put_real(struct output *out, double real)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(text, sizeof text, "%.15g", real);
    if (g_ascii_strtod(text, nullptr) != real)
        g_ascii_formatd(text, sizeof text, "%.16g", real);
    if (g_ascii_strtod(text, nullptr) != real)
        g_ascii_formatd(text, sizeof text, "%.17g", real);
    put_string(out, text);
}

void put_scalar(struct output *out, const struct datum *datum)
{
    if (datum->kind == DATUM_FLAG) {
        put_string(out, datum->number ? "true" : "false");
    } else if (datum->kind == DATUM_REAL) {
        put_real(out, datum->real);
    } else {
        if (datum->kind == DATUM_NEGATIVE)
            put_char(out, '-');
        put_decimal(out, datum->number);
    }
}

static void put_json_scalar(struct output *out, const struct datum *datum, uint64_t largest)
{
    if (datum->kind == DATUM_NULL || (datum->kind == DATUM_REAL && !isfinite(datum->real))) {
        put_string(out, "null");
        return;
    }
    const char *quote = datum->kind != DATUM_REAL && datum->number > largest ? "\"" : "";
    put_string(out, quote);
    put_scalar(out, datum);
    put_string(out, quote);
}

void put_json_integer(struct output *out, uint64_t number)
{
    struct datum datum = number_datum(number);
    put_json_scalar(out, &datum, LARGEST_SAFE_INTEGER);
}

static inline void put_value(struct output *out, const struct datum *datum, uint64_t largest)
{
    if (LIKELY(datum->kind == DATUM_NUMBER && datum->number <= largest)) {
        put_decimal(out, datum->number);
    } else if (datum->kind == DATUM_WORD) {
        put_char(out, '"');
        put_bytes(out, datum->text);
        put_char(out, '"');
    } else if (datum->kind == DATUM_TEXT) {
        put_json_string(out, datum->text);
    } else if (datum->kind == DATUM_LIST) {
        put_bytes(out, datum->text);
    } else {
        put_json_scalar(out, datum, largest);
    }
}

/* The state is each column's key, quoted once and for all. */
static void begin(struct row_writer *writer)
{
    struct evl_bytes *keys = g_new0(struct evl_bytes, writer->column_count);
    const char *separator = "";
    for (size_t i = 0; i < writer->column_count; i++) {
        if (!writer->names[i])
            continue;
        struct output key = output_to_memory();
        put_string(&key, separator);
        put_json_string(&key, bytes_of(writer->names[i]));
        put_char(&key, ':');
        keys[i] = bytes_of(output_to_string(&key));
        separator = ",";
    }
    writer->state = keys;
}

static void end(struct row_writer *writer)
{
    struct evl_bytes *keys = writer->state;
    for (size_t i = 0; i < writer->column_count; i++)
        bytes_free(keys[i]);
    g_free(keys);
}

/* Every row starts with the first of the columns that are written, so its key has no comma. */
static inline void put_object(struct row_writer *writer, const struct row *row, uint64_t largest)
{
    struct output *out = writer->out;
    const struct evl_bytes *keys = writer->state;
    put_char(out, '{');
    for (size_t i = 0; i < row->count; i++) {
        struct evl_bytes key = keys[row_column(row, i)];
        if (key.data) {
            put_bytes(out, key);
            put_value(out, &row->data[i], largest);
        }
    }
    put_char(out, '}');
}

static void put_line(struct row_writer *writer, const struct row *row)
{
    put_object(writer, row, LARGEST_SAFE_INTEGER);
    put_char(writer->out, '\n');
}

static void put_line_for_engines(struct row_writer *writer, const struct row *row)
{
    put_object(writer, row, UINT64_MAX);
    put_char(writer->out, '\n');
}

static void put_element(struct row_writer *writer, const struct row *row)
{
    put_string(writer->out, writer->row_count > 0 ? ",\n  " : "[\n  ");
    put_object(writer, row, LARGEST_SAFE_INTEGER);
}

static void end_array(struct row_writer *writer)
{
    put_string(writer->out, writer->row_count > 0 ? "\n]\n" : "[]\n");
    end(writer);
}

const struct row_format JSON_LINES = {begin, put_line, end};
const struct row_format JSON_LINES_FOR_ENGINES = {begin, put_line_for_engines, end};
const struct row_format JSON_ARRAY = {begin, put_element, end_array};
