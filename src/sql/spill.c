#include "sql/spill.h"

static const char *column_name(const struct relation *relation, int column)
{
    return relation->attributes[column].name;
}

static const char *operator_of(unsigned char op)
{
    switch (op) {
    case SQLITE_INDEX_CONSTRAINT_LT:
        return "<";
    case SQLITE_INDEX_CONSTRAINT_LE:
        return "<=";
    case SQLITE_INDEX_CONSTRAINT_GT:
        return ">";
    case SQLITE_INDEX_CONSTRAINT_GE:
        return ">=";
    default:
        return "=";
    }
}

/* Equalities come first, since an index is of no more use after a range. */
static void create_index(const struct plan *plan, const struct relation *relation)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(1, nullptr, true);
    for (int wants_equality = 1; wants_equality >= 0; wants_equality--) {
        for (size_t i = 0; i < plan->constraint_count; i++) {
            const struct constraint *constraint = &plan->constraints[i];
            if (!constraint->is_list &&
                (constraint->op == SQLITE_INDEX_CONSTRAINT_EQ) == wants_equality)
                g_ptr_array_add(names, (void *)column_name(relation, constraint->column));
        }
    }
    if (names->len == 0)
        return;
    g_autofree char *list = g_strjoinv(", ", (char **)names->pdata);
    g_autofree char *sql = g_strdup_printf("CREATE INDEX lookup ON %s (%s)", relation->name, list);
    store_run(plan->spill, sql);
}

void spill_fill(struct plan *plan, struct table_reading *reading)
{
    /* A table needs a column, even if the query only counts its rows. */
    column_set columns = plan->columns ? plan->columns : column_set_of(LOG_COLUMN);
    plan->spill = store_open("", TEMPORARY_NAME);
    g_autofree char *declaration = table_declaration(reading->relation, columns);
    store_run(plan->spill, declaration);
    store_rows(plan->spill, reading, columns, true);
    create_index(plan, reading->relation);
}

sqlite3_stmt *spill_prepare(const struct plan *plan, const struct relation *relation)
{
    g_autoptr(GString) sql = g_string_new("SELECT ");
    for (size_t i = 0; i < relation->attribute_count; i++)
        g_string_append_printf(
            sql, "%s, ", column_set_has(plan->columns, i) ? relation->attributes[i].name : "NULL");
    g_string_append_printf(sql, "rowid FROM %s WHERE true", relation->name);
    for (size_t i = 0; i < plan->constraint_count; i++) {
        const struct constraint *constraint = &plan->constraints[i];
        if (!constraint->is_list)
            g_string_append_printf(sql, " AND %s %s ?%zu",
                                   column_name(relation, constraint->column),
                                   operator_of(constraint->op), i + 1);
    }
    for (size_t i = 0; i < plan->order.count; i++) {
        struct order_term term = plan->order.terms[i];
        g_string_append_printf(sql, "%s %s%s", i > 0 ? "," : " ORDER BY",
                               column_name(relation, term.column),
                               term.is_descending ? " DESC" : "");
    }
    sqlite3_stmt *statement;
    store_check(plan->spill,
                sqlite3_prepare_v2(plan->spill.database, sql->str, -1, &statement, nullptr));
    return statement;
}

void spill_look_up(const struct plan *plan, sqlite3_stmt *statement, sqlite3_value **values)
{
    sqlite3_reset(statement);
    for (size_t i = 0; i < plan->constraint_count; i++) {
        if (!plan->constraints[i].is_list)
            sqlite3_bind_value(statement, (int)i + 1, values[i]);
    }
}
