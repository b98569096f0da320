#include "export/row_writer.h"
#include "support/text.h"

/* A datum, and how many fields come before it in its line. */
struct field {
    size_t place;
    const struct datum *datum;
};

struct layout {
    size_t *places; /* by column */
    size_t field_count;
    struct field *fields; /* room for one row's */
};

static void begin(struct row_writer *writer)
{
    struct layout *layout = g_new0(struct layout, 1);
    layout->places = g_new0(size_t, writer->column_count);
    layout->fields = g_new(struct field, writer->column_count);
    for (size_t i = 0; i < writer->column_count; i++) {
        if (!writer->names[i])
            continue;
        put_string(writer->out, layout->field_count > 0 ? "," : "");
        put_csv_field(writer->out, bytes_of(writer->names[i]));
        layout->places[i] = layout->field_count++;
    }
    put_char(writer->out, '\n');
    writer->state = layout;
}

/* The fields that are not empty, from left to right. A row has them nearly in that order. */
static size_t arrange(const struct row_writer *writer, const struct row *row)
{
    const struct layout *layout = writer->state;
    size_t count = 0;
    for (size_t i = 0; i < row->count; i++) {
        size_t column = row_column(row, i);
        if (!writer->names[column] || row->data[i].kind == DATUM_NULL)
            continue;
        struct field field = {layout->places[column], &row->data[i]};
        size_t at = count++;
        for (; at > 0 && layout->fields[at - 1].place > field.place; at--)
            layout->fields[at] = layout->fields[at - 1];
        layout->fields[at] = field;
    }
    return count;
}

/* An event fills a few of a hundred columns, so most of its line is commas. */
static inline void put_commas(struct output *out, size_t count)
{
    if (count == 1) {
        put_char(out, ',');
    } else if (count > 0) {
        memset(output_room(out, count), ',', count);
        out->at += count;
    }
}

static void put_value(struct output *out, const struct datum *datum)
{
    if (datum->kind == DATUM_NUMBER)
        put_decimal(out, datum->number);
    else if (datum->kind == DATUM_WORD)
        put_bytes(out, datum->text);
    else if (datum_is_text(datum))
        put_csv_field(out, datum->text);
    else
        put_scalar(out, datum);
}

static void put(struct row_writer *writer, const struct row *row)
{
    const struct layout *layout = writer->state;
    size_t count = arrange(writer, row);
    size_t place = 0;
    for (const struct field *field = layout->fields; field < layout->fields + count; field++) {
        put_commas(writer->out, field->place - place);
        put_value(writer->out, field->datum);
        place = field->place;
    }
    put_commas(writer->out, layout->field_count - 1 - place);
    put_char(writer->out, '\n');
}

static void end(struct row_writer *writer)
{
    struct layout *layout = writer->state;
    g_free(layout->places);
    g_free(layout->fields);
    g_free(layout);
}

const struct row_format CSV_ROWS = {begin, put, end};
