/* The first rows are held back to set the columns' widths. Nothing is ever cut short. */
#include "export/row_writer.h"
#include "support/text.h"

enum { HELD_ROWS = 1000, GAP = 2 };

/*
 * So that `SELECT * FROM events LIMIT 10` can be read, a result this wide loses its null columns.
 */
enum { MOST_COLUMNS_IN_FULL = 32 };

struct layout {
    size_t width;
    bool has_values, has_text, is_hidden;
};

struct grid {
    struct layout *layouts;
    GPtrArray *held; /* texts, row after row, with the names first */
};

static void begin(struct row_writer *writer)
{
    struct grid *grid = g_new(struct grid, 1);
    *grid = (struct grid){g_new0(struct layout, writer->column_count),
                          g_ptr_array_new_with_free_func(g_free)};
    for (size_t i = 0; i < writer->column_count; i++) {
        char *name = text_for_terminal(bytes_of(writer->names[i] ? writer->names[i] : ""));
        grid->layouts[i].width = text_width(bytes_of(name));
        grid->layouts[i].is_hidden = !writer->names[i];
        g_ptr_array_add(grid->held, name);
    }
    writer->state = grid;
}

static char *text_of(const struct datum *datum)
{
    struct output out = output_to_memory();
    if (datum_is_text(datum))
        put_for_terminal(&out, datum->text);
    else if (datum->kind == DATUM_NULL)
        put_char(&out, '-');
    else
        put_scalar(&out, datum);
    return output_to_string(&out);
}

/* Spaces are owed, not written, so that no line ends in any. */
static void put_line(const struct row_writer *writer, char *const *texts)
{
    const struct grid *grid = writer->state;
    size_t owed = 0;
    for (size_t i = 0; i < writer->column_count; i++) {
        struct layout layout = grid->layouts[i];
        if (layout.is_hidden)
            continue;
        size_t padding = sub_capped(layout.width, text_width(bytes_of(texts[i])));
        owed += layout.has_text ? 0 : padding;
        if (texts[i][0] != '\0') {
            put_repeated(writer->out, " ", owed);
            put_string(writer->out, texts[i]);
            owed = 0;
        }
        owed += GAP + (layout.has_text ? padding : 0);
    }
    put_char(writer->out, '\n');
}

static void put_held(const struct row_writer *writer)
{
    const struct grid *grid = writer->state;
    for (size_t i = 0; i < grid->held->len; i += writer->column_count)
        put_line(writer, (char *const *)&grid->held->pdata[i]);
    g_ptr_array_set_size(grid->held, 0);
}

static void put(struct row_writer *writer, const struct row *row)
{
    struct grid *grid = writer->state;
    for (size_t i = 0; i < writer->column_count; i++) {
        const struct datum *datum = row_datum(row, i);
        char *text = text_of(datum);
        g_ptr_array_add(grid->held, text);
        if (writer->row_count > HELD_ROWS)
            continue;
        struct layout *layout = &grid->layouts[i];
        layout->width = max_u64(layout->width, text_width(bytes_of(text)));
        layout->has_values |= datum->kind != DATUM_NULL;
        layout->has_text |= datum_is_text(datum);
    }
    if (writer->row_count >= HELD_ROWS)
        put_held(writer);
}

static void end(struct row_writer *writer)
{
    struct grid *grid = writer->state;
    size_t hidden = 0;
    bool holds_all = writer->row_count > 0 && writer->row_count <= HELD_ROWS;
    for (size_t i = 0; i < writer->column_count; i++) {
        if (holds_all && writer->column_count > MOST_COLUMNS_IN_FULL &&
            !grid->layouts[i].has_values) {
            grid->layouts[i].is_hidden = true;
            hidden++;
        }
    }
    put_held(writer);
    if (hidden > 0)
        put_format(writer->out, "(not shown: %zu columns that are null in every row)\n", hidden);
    g_ptr_array_unref(grid->held);
    g_free(grid->layouts);
    g_free(grid);
}

const struct row_format ALIGNED_ROWS = {begin, put, end};
