#include "render/report_print.h"

#include "support/text.h"

#include <math.h>

static void put_number(struct output *out, struct cell cell)
{
    if (cell.unit == UNIT_FLAG)
        put_string(out, cell.integer ? "true" : "false");
    else if (cell_is_real(cell))
        put_format(out, "%.10g", cell.real);
    else
        put_decimal(out, cell.integer);
}

static bool has_value(struct cell cell)
{
    return !cell.is_missing && (!cell_is_real(cell) || isfinite(cell.real));
}

void put_json_cell(struct output *out, struct cell cell)
{
    if (!has_value(cell)) {
        put_string(out, "null");
    } else if (cell.unit == UNIT_TEXT) {
        put_json_string(out, cell.text);
    } else if (cell.unit == UNIT_STRINGS) {
        put_char(out, '[');
        struct evl_bytes string;
        for (size_t i = 0; evl_next_string(&cell.text, &string); i++) {
            put_string(out, i > 0 ? ", " : "");
            put_json_string(out, string);
        }
        put_char(out, ']');
    } else {
        put_number(out, cell);
    }
}

/* Separates the members of one object. */
struct members {
    const char *first, *between;
    bool is_started;
};

static void put_key(struct output *out, struct members *members, const char *key)
{
    put_string(out, members->is_started ? members->between : members->first);
    members->is_started = true;
    put_char(out, '"');
    put_string(out, key);
    put_string(out, "\": ");
}

static void put_json_fields(struct output *out, struct members *members, const struct table *table,
                            size_t index)
{
    struct cell row[MAX_COLUMNS];
    table_get_row(table, index, row);
    for (size_t i = 0; i < table->column_count; i++) {
        if (table->columns[i].key) {
            put_key(out, members, table->columns[i].key);
            put_json_cell(out, row[i]);
        }
    }
}

static void put_json_row(struct output *out, const struct table *table, size_t index)
{
    struct members members = {.first = "", .between = ", "};
    put_char(out, '{');
    put_json_fields(out, &members, table, index);
    put_char(out, '}');
}

static void put_json_table(struct output *out, const struct table *table)
{
    if (table->absent) {
        put_string(out, "null");
        return;
    }
    if (table->is_record) {
        put_json_row(out, table, 0);
        return;
    }
    size_t rows = table_row_count(table);
    put_char(out, '[');
    for (size_t i = 0; i < rows; i++) {
        put_string(out, i > 0 ? ",\n    " : "\n    ");
        put_json_row(out, table, i);
    }
    put_string(out, rows > 0 ? "\n  ]" : "]");
}

void print_json(struct output *out, const struct report *report)
{
    struct members members = {.first = "\n  ", .between = ",\n  "};
    put_char(out, '{');
    for (guint i = 0; i < report->tables->len; i++) {
        const struct table *table = report->tables->pdata[i];
        if (table->key) {
            put_key(out, &members, table->key);
            put_json_table(out, table);
        } else if (table->is_record && !table->absent) {
            put_json_fields(out, &members, table, 0);
        }
        if (table->key && table->omitted_rows > 0) {
            g_autofree char *key = g_strconcat(table->key, "_omitted", nullptr);
            put_key(out, &members, key);
            put_decimal(out, table->omitted_rows);
        }
    }
    if (report->notes->len > 0) {
        put_key(out, &members, "notes");
        for (guint i = 0; i < report->notes->len; i++) {
            put_string(out, i > 0 ? ", " : "[");
            put_json_string(out, bytes_of(report->notes->pdata[i]));
        }
        put_char(out, ']');
    }
    put_string(out, "\n}\n");
}

static void put_csv_value(struct output *out, struct cell cell)
{
    if (!has_value(cell))
        return;
    if (cell.unit == UNIT_STRINGS) {
        struct output list = output_to_memory();
        put_json_cell(&list, cell);
        put_csv_field(out, output_bytes(&list));
        output_close(&list);
    } else if (cell.unit == UNIT_TEXT) {
        put_csv_field(out, cell.text);
    } else {
        put_number(out, cell);
    }
}

/* The header line if `row` is null. */
static void put_csv_line(struct output *out, const struct table *table, const struct cell *row)
{
    bool is_started = false;
    for (size_t i = 0; i < table->column_count; i++) {
        if (!table->columns[i].key)
            continue;
        if (is_started)
            put_char(out, ',');
        is_started = true;
        if (row)
            put_csv_value(out, row[i]);
        else
            put_string(out, table->columns[i].key);
    }
    put_char(out, '\n');
}

void print_csv(struct output *out, const struct table *table)
{
    put_csv_line(out, table, nullptr);
    size_t rows = table_row_count(table);
    for (size_t i = 0; i < rows; i++) {
        struct cell row[MAX_COLUMNS];
        table_get_row(table, i, row);
        put_csv_line(out, table, row);
    }
}
