#include "export/row_writer.h"
#include "support/text.h"

/* The state has a place for each column's datum, which is null between rows. */
static void begin(struct row_writer *writer)
{
    writer->state = (void *)g_new0(const struct datum *, writer->column_count);
    const char *separator = "";
    for (size_t i = 0; i < writer->column_count; i++) {
        if (writer->names[i]) {
            put_string(writer->out, separator);
            put_csv_field(writer->out, bytes_of(writer->names[i]));
            separator = ",";
        }
    }
    put_char(writer->out, '\n');
}

static void put_value(struct output *out, const struct datum *datum)
{
    if (datum->kind == DATUM_WORD)
        put_bytes(out, datum->text);
    else if (datum_is_text(datum))
        put_csv_field(out, datum->text);
    else if (datum->kind != DATUM_NULL)
        put_scalar(out, datum);
}

static void put(struct row_writer *writer, const struct row *row)
{
    struct output *out = writer->out;
    const struct datum **places = (const struct datum **)writer->state;
    for (size_t i = 0; i < row->count; i++)
        places[row_column(row, i)] = &row->data[i];
    for (size_t i = 0; i < writer->column_count; i++) {
        if (!writer->names[i])
            continue;
        if (places[i])
            put_value(out, g_steal_pointer(&places[i]));
        put_char(out, ',');
    }
    /* The last comma is still in the buffer, which is flushed only to make room. */
    out->at[-1] = '\n';
}

static void end(struct row_writer *writer)
{
    g_free(writer->state);
}

const struct row_format CSV_ROWS = {begin, put, end};
