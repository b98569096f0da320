#include "analysis/report.h"

#include "support/units.h"

static void table_free(void *table)
{
    g_array_unref(((struct table *)table)->cells);
    g_free(table);
}

struct report *report_new(void)
{
    struct report *report = g_new(struct report, 1);
    report->tables = g_ptr_array_new_with_free_func(table_free);
    report->notes = g_ptr_array_new_with_free_func(g_free);
    report->texts = g_string_chunk_new(4 * KIB);
    return report;
}

void report_free(struct report *report)
{
    g_ptr_array_unref(report->tables);
    g_ptr_array_unref(report->notes);
    g_string_chunk_free(report->texts);
    g_free(report);
}

struct table *report_add_table(struct report *report, const char *key, const char *title)
{
    struct table *table = g_new0(struct table, 1);
    table->report = report;
    table->key = key;
    table->title = title;
    table->cells = g_array_new(false, false, sizeof(struct cell));
    g_ptr_array_add(report->tables, table);
    return table;
}

struct table *report_add_record(struct report *report, const char *key, const char *title)
{
    struct table *record = report_add_table(report, key, title);
    record->is_record = true;
    return record;
}

void report_add_note(struct report *report, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_ptr_array_add(report->notes, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

const char *report_format(struct report *report, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return g_string_chunk_insert(report->texts, text);
}

const char *report_not_recorded(struct report *report, enum evl_class event_class)
{
    return report_format(report, "not recorded (needs %s)",
                         evl_class_info(event_class)->recorded_by);
}

void report_not_recorded_in(struct table *const *tables, size_t count, enum evl_class event_class)
{
    for (size_t i = 0; i < count; i++) {
        tables[i]->absent = report_not_recorded(tables[i]->report, event_class);
        tables[i]->title = i == 0 ? tables[i]->title : nullptr;
    }
}

void table_add_columns(struct table *table, const struct column *columns, size_t count)
{
    g_assert(table->column_count + count <= MAX_COLUMNS);
    memcpy(table->columns + table->column_count, columns, count * sizeof *columns);
    table->column_count += count;
}

void table_add_cells(struct table *table, const struct cell *cells, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        struct cell cell = cells[i];
        if (cell_is_text(cell) && !cell.is_missing)
            cell.text = bytes_in_chunk(table->report->texts, cell.text);
        g_array_append_val(table->cells, cell);
    }
}

void record_add(struct table *record, const char *key, const char *title, struct cell cell)
{
    ADD_COLUMNS(record, {.key = key, .title = title});
    ADD_CELLS(record, cell);
}

size_t table_row_count(const struct table *table)
{
    if (table->absent || table->column_count == 0)
        return 0;
    return table->make_row ? table->made_rows : table->cells->len / table->column_count;
}

void table_get_row(const struct table *table, size_t index, struct cell row[MAX_COLUMNS])
{
    if (table->make_row)
        table->make_row(table->source, index, row);
    else
        memcpy(row, &g_array_index(table->cells, struct cell, index * table->column_count),
               table->column_count * sizeof *row);
}

struct table *report_table(const struct report *report, const char *key)
{
    for (guint i = 0; i < report->tables->len; i++) {
        struct table *table = report->tables->pdata[i];
        if (g_strcmp0(table->key, key) == 0)
            return table;
    }
    return nullptr;
}

static bool find_cell(const struct table *table, size_t row, const char *key, struct cell *cell)
{
    *cell = (struct cell){.is_missing = true};
    for (size_t i = 0; table && i < table->column_count; i++) {
        if (g_strcmp0(table->columns[i].key, key) != 0)
            continue;
        if (row < table_row_count(table)) {
            struct cell cells[MAX_COLUMNS];
            table_get_row(table, row, cells);
            *cell = cells[i];
        }
        return true;
    }
    return false;
}

struct cell table_cell(const struct table *table, size_t row, const char *key)
{
    struct cell cell;
    find_cell(table, row, key, &cell);
    return cell;
}

/* The row whose first cell is this name or number, or SIZE_MAX. */
static size_t row_named(const struct table *table, const char *name)
{
    uint64_t number;
    bool is_number = parse_count(name, &number);
    for (size_t row = 0; row < table_row_count(table); row++) {
        struct cell first = table_cell(table, row, table->columns[0].key);
        if (cell_is_text(first) ? bytes_equal(first.text, bytes_of(name))
                                : is_number && first.integer == number)
            return row;
    }
    return SIZE_MAX;
}

bool report_find(const struct report *report, const char *path, struct cell *cell)
{
    const char *first_dot = strchr(path, '.');
    const char *last_dot = strrchr(path, '.');
    g_autofree char *table_key = first_dot ? g_strndup(path, (size_t)(first_dot - path)) : nullptr;
    g_autofree char *row_name = first_dot && last_dot > first_dot
                                    ? g_strndup(first_dot + 1, (size_t)(last_dot - first_dot - 1))
                                    : nullptr;
    *cell = (struct cell){.is_missing = true};
    for (guint i = 0; i < report->tables->len; i++) {
        const struct table *table = report->tables->pdata[i];
        if (table->is_record == !row_name && g_strcmp0(table->key, table_key) == 0 &&
            find_cell(table, row_name ? row_named(table, row_name) : 0,
                      last_dot ? last_dot + 1 : path, cell))
            return true;
    }
    return false;
}

struct cell report_cell(const struct report *report, const char *path)
{
    struct cell cell;
    report_find(report, path, &cell);
    return cell;
}

static const char *kept(struct report *report, const char *text)
{
    return text ? g_string_chunk_insert(report->texts, text) : nullptr;
}

void report_copy_tables(struct report *report, const struct report *from)
{
    for (guint i = 0; i < from->tables->len; i++) {
        const struct table *old = from->tables->pdata[i];
        struct table *table =
            report_add_table(report, kept(report, old->key), kept(report, old->title));
        table->is_record = old->is_record;
        table->absent = kept(report, old->absent);
        table->note = kept(report, old->note);
        table->omitted_rows = old->omitted_rows;
        for (const struct column *column = old->columns; column < old->columns + old->column_count;
             column++)
            ADD_COLUMNS(table, {kept(report, column->key), kept(report, column->title),
                                column->hide_zeros});
        for (size_t index = 0; index < table_row_count(old); index++) {
            struct cell row[MAX_COLUMNS];
            table_get_row(old, index, row);
            table_add_cells(table, row, old->column_count);
        }
    }
}
