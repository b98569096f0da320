#include "sql/virtual_tables.h"

#include "sql/spill.h"
#include "sql/tally.h"
#include "sql/values.h"

struct virtual_table {
    sqlite3_vtab base;
    struct table_reading whole; /* never started: each scan narrows a copy */
    GPtrArray *plans;
    bool has_warned;
};

/* Its rows come from the spill if it has a statement, else from the tally, else from the logs. */
struct cursor {
    sqlite3_vtab_cursor base;
    const struct plan *plan;
    struct table_reading reading;
    struct tally *tally;
    sqlite3_stmt *spilled;
    const struct row *row;
    bool is_at_end;
};

static int connect_table(sqlite3 *database, void *whole, int, const char *const *,
                         sqlite3_vtab **result, char **)
{
    g_autofree char *declaration =
        table_declaration(((struct table_reading *)whole)->relation, ALL_COLUMNS);
    int status = sqlite3_declare_vtab(database, declaration);
    if (status != SQLITE_OK)
        return status;
    struct virtual_table *table = g_new0(struct virtual_table, 1);
    table->whole = *(struct table_reading *)whole;
    table->whole.has_warned = &table->has_warned;
    table->plans = g_ptr_array_new_with_free_func(plan_free);
    *result = &table->base;
    return SQLITE_OK;
}

static int disconnect_table(sqlite3_vtab *base)
{
    g_ptr_array_unref(((struct virtual_table *)base)->plans);
    g_free(base);
    return SQLITE_OK;
}

static int make_plan(sqlite3_vtab *base, sqlite3_index_info *question)
{
    struct virtual_table *table = (struct virtual_table *)base;
    question->idxNum = (int)table->plans->len;
    g_ptr_array_add(table->plans, plan_new(&table->whole, question));
    return SQLITE_OK;
}

static int open_cursor(sqlite3_vtab *, sqlite3_vtab_cursor **result)
{
    struct cursor *cursor = g_new0(struct cursor, 1);
    *result = &cursor->base;
    return SQLITE_OK;
}

static void end_scan(struct cursor *cursor, const struct plan *next_plan)
{
    reading_end(&cursor->reading);
    g_clear_pointer(&cursor->tally, tally_free);
    if (next_plan != cursor->plan)
        sqlite3_finalize(g_steal_pointer(&cursor->spilled));
    cursor->plan = next_plan;
}

static int close_cursor(sqlite3_vtab_cursor *base)
{
    end_scan((struct cursor *)base, nullptr);
    g_free(base);
    return SQLITE_OK;
}

static int advance(sqlite3_vtab_cursor *base)
{
    struct cursor *cursor = (struct cursor *)base;
    if (cursor->spilled) {
        int status = sqlite3_step(cursor->spilled);
        store_check(cursor->plan->spill, status);
        cursor->is_at_end = status != SQLITE_ROW;
    } else {
        cursor->row = cursor->tally ? tally_next(cursor->tally) : reading_next(&cursor->reading);
        cursor->is_at_end = !cursor->row;
    }
    return SQLITE_OK;
}

static int begin_scan(sqlite3_vtab_cursor *base, int plan_number, const char *, int,
                      sqlite3_value **values)
{
    struct cursor *cursor = (struct cursor *)base;
    const struct virtual_table *table = (struct virtual_table *)base->pVtab;
    struct plan *plan = table->plans->pdata[plan_number];
    end_scan(cursor, plan);
    cursor->reading = table->whole;
    if (plan->scans_before_spill > 0) {
        plan->scans_before_spill--;
        plan_narrow(plan, values, false, &cursor->reading);
        if (plan->key)
            cursor->tally = tally_new(&cursor->reading, plan);
        return advance(base);
    }
    if (!plan->spill.database) {
        plan_narrow(plan, values, true, &cursor->reading);
        spill_fill(plan, &cursor->reading);
    }
    if (!cursor->spilled)
        cursor->spilled = spill_prepare(plan, table->whole.relation);
    spill_look_up(plan, cursor->spilled, values);
    return advance(base);
}

static int is_at_end(sqlite3_vtab_cursor *base)
{
    return ((struct cursor *)base)->is_at_end;
}

static int get_column(sqlite3_vtab_cursor *base, sqlite3_context *context, int column)
{
    const struct cursor *cursor = (struct cursor *)base;
    if (cursor->spilled) {
        sqlite3_result_value(context, sqlite3_column_value(cursor->spilled, column));
        return SQLITE_OK;
    }
    bool text_lasts = cursor->tally ? column_set_has(cursor->plan->key, (size_t)column)
                                    : cursor->reading.relation->attributes[column].has_few_values;
    result_datum(context, row_datum(cursor->row, (size_t)column), text_lasts);
    return SQLITE_OK;
}

static int get_row_id(sqlite3_vtab_cursor *base, sqlite3_int64 *id)
{
    const struct cursor *cursor = (struct cursor *)base;
    *id = cursor->spilled ? sqlite3_column_int64(cursor->spilled,
                                                 (int)cursor->reading.relation->attribute_count)
                          : reading_row_id(&cursor->reading, cursor->row);
    return SQLITE_OK;
}

void add_virtual_tables(sqlite3 *database, const struct input *inputs, size_t input_count)
{
    /*
     * With no xCreate, a module is a table of its own name, which costs nothing until it is used.
     */
    static const sqlite3_module module = {
        .xConnect = connect_table,
        .xBestIndex = make_plan,
        .xDisconnect = disconnect_table,
        .xOpen = open_cursor,
        .xClose = close_cursor,
        .xFilter = begin_scan,
        .xNext = advance,
        .xEof = is_at_end,
        .xColumn = get_column,
        .xRowid = get_row_id,
    };
    for (const struct relation *const *relation = all_relations(); *relation; relation++) {
        struct table_reading whole = {*relation, inputs, input_count, evl_select_all()};
        sqlite3_create_module_v2(database, (*relation)->name, &module,
                                 g_memdup2(&whole, sizeof whole), g_free);
    }
}
