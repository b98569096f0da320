#include "viewer/tables.h"

#include "render/report_print.h"

static const char *const UNIT_NAMES[] = {
    [UNIT_COUNT] = "count",   [UNIT_ID] = "id",       [UNIT_DURATION] = "duration",
    [UNIT_MOMENT] = "moment", [UNIT_BYTES] = "bytes", [UNIT_FLAG] = "flag",
    [UNIT_REAL] = "real",     [UNIT_SHARE] = "share", [UNIT_CHANGE] = "change",
    [UNIT_BAR] = "bar",       [UNIT_TEXT] = "text",   [UNIT_STRINGS] = "strings",
};

static void put_member(struct output *out, const char *lead, struct cell value)
{
    put_string(out, lead);
    put_json_cell(out, value);
}

static void put_columns(struct output *out, const struct table *table, const struct cell *first_row)
{
    put_string(out, ",\"columns\":[");
    for (size_t i = 0; i < table->column_count; i++) {
        const struct column *column = &table->columns[i];
        put_member(out, i > 0 ? ",{\"key\":" : "{\"key\":", string_cell(column->key));
        put_member(out, ",\"title\":", string_cell(column->title));
        put_member(out, ",\"unit\":", string_cell(UNIT_NAMES[first_row[i].unit]));
        put_member(out, ",\"hidesZeros\":", flag_cell(column->hide_zeros));
        put_char(out, '}');
    }
    put_char(out, ']');
}

/* A cell whose unit is not its column's, as in a comparison, brings its own. */
static void put_row(struct output *out, const struct table *table, const struct cell *row,
                    const struct cell *first_row)
{
    put_char(out, '[');
    for (size_t i = 0; i < table->column_count; i++) {
        put_string(out, i > 0 ? "," : "");
        if (row[i].unit == first_row[i].unit || row[i].is_missing) {
            put_json_cell(out, row[i]);
        } else {
            put_member(out, "{\"value\":", row[i]);
            put_member(out, ",\"unit\":", string_cell(UNIT_NAMES[row[i].unit]));
            put_char(out, '}');
        }
    }
    put_char(out, ']');
}

static void put_table(struct output *out, const struct table *table)
{
    size_t rows = table->absent ? 0 : table_row_count(table);
    struct cell first_row[MAX_COLUMNS] = {};
    if (rows > 0)
        table_get_row(table, 0, first_row);
    put_member(out, "{\"key\":", string_cell(table->key));
    put_member(out, ",\"title\":", string_cell(table->title));
    put_member(out, ",\"note\":", string_cell(table->note));
    put_member(out, ",\"absent\":", string_cell(table->absent));
    put_member(out, ",\"isRecord\":", flag_cell(table->is_record));
    put_member(out, ",\"omitted\":", count_cell(table->omitted_rows));
    put_columns(out, table, first_row);
    put_string(out, ",\"rows\":[");
    for (size_t i = 0; i < rows; i++) {
        struct cell row[MAX_COLUMNS];
        table_get_row(table, i, row);
        put_string(out, i > 0 ? "," : "");
        put_row(out, table, row, first_row);
    }
    put_string(out, "]}");
}

GBytes *tables_of(const struct report *report)
{
    struct output out = output_to_memory();
    put_string(&out, "{\"tables\":[");
    for (guint i = 0; i < report->tables->len; i++) {
        put_string(&out, i > 0 ? "," : "");
        put_table(&out, report->tables->pdata[i]);
    }
    put_string(&out, "],\"notes\":[");
    for (guint i = 0; i < report->notes->len; i++)
        put_member(&out, i > 0 ? "," : "", string_cell(report->notes->pdata[i]));
    put_string(&out, "]}");
    return g_bytes_new_take(out.start, output_bytes(&out).size);
}

GBytes *finish_panel(struct report *report)
{
    GBytes *tables = tables_of(report);
    report_free(report);
    return tables;
}
