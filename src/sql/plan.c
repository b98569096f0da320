#include "sql/plan.h"

#include "export/tables/events.h"

#include <math.h>

/* A table is spilled once its scans have cost about as much as a spill does. */
enum { SCANS_PER_SPILL = 2, SPILLED_EVENTS_PER_SEEK = 500 };

static bool is_lower_bound(unsigned char op)
{
    return op != SQLITE_INDEX_CONSTRAINT_LT && op != SQLITE_INDEX_CONSTRAINT_LE;
}

static bool is_upper_bound(unsigned char op)
{
    return op != SQLITE_INDEX_CONSTRAINT_GT && op != SQLITE_INDEX_CONSTRAINT_GE;
}

static bool is_type_column(const struct relation *relation, int column)
{
    return relation == events_relation() && column == EVENT_TYPE_COLUMN;
}

static bool is_of_use(const struct relation *relation, sqlite3_index_info *question, int position)
{
    const struct sqlite3_index_constraint *offered = &question->aConstraint[position];
    int column = offered->iColumn;
    bool is_equality = offered->op == SQLITE_INDEX_CONSTRAINT_EQ;
    bool is_inequality =
        offered->op == SQLITE_INDEX_CONSTRAINT_LT || offered->op == SQLITE_INDEX_CONSTRAINT_LE ||
        offered->op == SQLITE_INDEX_CONSTRAINT_GT || offered->op == SQLITE_INDEX_CONSTRAINT_GE;
    if (!offered->usable || column < 0 || !(is_equality || is_inequality) ||
        sqlite3_stricmp(sqlite3_vtab_collation(question, position), "BINARY") != 0)
        return false;
    if (sqlite3_vtab_in(question, position, -1))
        return column == LOG_COLUMN || is_type_column(relation, column);
    enum attribute_type type = relation->attributes[column].type;
    return type != TYPE_MIXED && (type != TYPE_TEXT || is_equality);
}

static void take_constraints(struct plan *plan, const struct relation *relation,
                             sqlite3_index_info *question)
{
    for (int i = 0; i < question->nConstraint && plan->constraint_count < MOST_CONSTRAINTS; i++) {
        if (!is_of_use(relation, question, i))
            continue;
        sqlite3_value *literal;
        plan->constraints[plan->constraint_count++] = (struct constraint){
            .column = question->aConstraint[i].iColumn,
            .op = question->aConstraint[i].op,
            .is_list = sqlite3_vtab_in(question, i, 1),
            .is_constant = sqlite3_vtab_rhs_value(question, i, &literal) == SQLITE_OK,
        };
        question->aConstraintUsage[i].argvIndex = (int)plan->constraint_count;
    }
}

/* Whether each scan goes straight to a range of time that another table gives it. */
static bool seeks(const struct plan *plan, const struct relation *relation)
{
    bool has_start = false;
    bool has_end = false;
    for (size_t i = 0; i < plan->constraint_count; i++) {
        const struct constraint *constraint = &plan->constraints[i];
        if (constraint->column == EVENT_TIME_COLUMN && !constraint->is_constant) {
            has_start |= is_lower_bound(constraint->op);
            has_end |= is_upper_bound(constraint->op);
        }
    }
    return relation == events_relation() && has_start && has_end;
}

static bool has_only_few_values(const struct relation *relation, column_set columns)
{
    for (size_t i = 0; i < relation->attribute_count; i++) {
        if (column_set_has(columns, i) && !relation->attributes[i].has_few_values)
            return false;
    }
    return true;
}

static void take_order(struct plan *plan, const struct table_reading *whole,
                       sqlite3_index_info *question)
{
    const struct relation *relation = whole->relation;
    if (question->nOrderBy == 0 || question->nOrderBy > MOST_ORDER_TERMS)
        return;
    struct ordering order = {.count = (size_t)question->nOrderBy};
    column_set ordered = 0;
    for (size_t i = 0; i < order.count; i++) {
        order.terms[i] =
            (struct order_term){question->aOrderBy[i].iColumn, question->aOrderBy[i].desc};
        if (order.terms[i].column < 0)
            return;
        ordered |= column_set_of((size_t)order.terms[i].column);
    }
    plan->columns |= ordered;

    /* A mere ORDER BY may have a LIMIT, and then SQLite keeps only the first rows. */
    bool is_grouping = sqlite3_vtab_distinct(question) != 0;
    if (has_only_few_values(relation, plan->columns))
        plan->key = plan->columns;
    else if (is_grouping && has_only_few_values(relation, ordered))
        plan->key = ordered;

    bool is_natural = relation == events_relation() && whole->input_count == 1 &&
                      order.count == 1 && order.terms[0].column == EVENT_TIME_COLUMN &&
                      !order.terms[0].is_descending;
    if (is_natural || plan->key) {
        plan->order = order;
        question->orderByConsumed = true;
    }
}

static uint64_t count_events(const struct table_reading *whole)
{
    uint64_t count = 0;
    for (size_t i = 0; i < whole->input_count; i++)
        count += whole->inputs[i].log->scanner.health.events;
    return count;
}

/* These only rank the orders of a join. It is best to read events once, and to look up the rest. */
static double estimate_rows(const struct plan *plan, const struct table_reading *whole)
{
    bool is_events = whole->relation == events_relation();
    double rows = (1000 + (double)count_events(whole)) / (is_events ? 1 : 4);
    for (size_t i = 0; i < plan->constraint_count; i++) {
        const struct constraint *constraint = &plan->constraints[i];
        if (constraint->column == LOG_COLUMN)
            rows /= (double)whole->input_count;
        else if (constraint->op != SQLITE_INDEX_CONSTRAINT_EQ)
            rows /= 4;
        else
            rows /= is_events || constraint->is_constant ? 10 : 1000;
    }
    return fmax(1, seeks(plan, whole->relation) ? rows / 100 : rows);
}

struct plan *plan_new(const struct table_reading *whole, sqlite3_index_info *question)
{
    const struct relation *relation = whole->relation;
    struct plan *plan = g_new0(struct plan, 1);
    plan->columns = question->colUsed;
    take_constraints(plan, relation, question);
    take_order(plan, whole, question);
    plan->scans_before_spill = SCANS_PER_SPILL;
    if (seeks(plan, relation))
        plan->scans_before_spill += count_events(whole) / SPILLED_EVENTS_PER_SEEK;
    question->estimatedCost = estimate_rows(plan, whole);
    question->estimatedRows = (sqlite3_int64)question->estimatedCost;
    return plan;
}

void plan_free(void *plan)
{
    sqlite3_close(((struct plan *)plan)->spill.database);
    g_free(plan);
}

static void narrow_time(struct evl_selection *wanted, unsigned char op, sqlite3_value *value)
{
    int type = sqlite3_value_type(value);
    uint64_t least = 0;
    uint64_t most = 0;
    if (type == SQLITE_INTEGER) {
        least = most = (uint64_t)MAX(sqlite3_value_int64(value), 0);
    } else if (type == SQLITE_FLOAT && sqlite3_value_double(value) < (double)INT64_MAX) {
        least = (uint64_t)fmax(floor(sqlite3_value_double(value)), 0);
        most = least + 1;
    } else if (type != SQLITE_NULL) {
        return;
    } else {
        wanted->ids = (struct evl_id_set){};
    }
    if (is_lower_bound(op))
        wanted->from_ns = max_u64(wanted->from_ns, least);
    if (is_upper_bound(op))
        wanted->to_ns = min_u64(wanted->to_ns, most);
}

/* The texts that a constraint allows, as a set. */
static GHashTable *texts_of(const struct constraint *constraint, sqlite3_value *given)
{
    GHashTable *texts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
    sqlite3_value *value = given;
    if (constraint->is_list)
        sqlite3_vtab_in_first(given, &value);
    while (value) {
        /* Asking for a value's text changes the value. */
        sqlite3_value *copy = sqlite3_value_dup(value);
        if (copy && sqlite3_value_text(copy))
            g_hash_table_add(texts, g_strdup((const char *)sqlite3_value_text(copy)));
        sqlite3_value_free(copy);
        if (!constraint->is_list || sqlite3_vtab_in_next(given, &value) != SQLITE_OK)
            break;
    }
    return texts;
}

static void narrow_types(struct evl_id_set *ids, GHashTable *names)
{
    struct evl_id_set kept = {};
    for (enum evl_id id = 0; id < EVL_ID_COUNT; id++) {
        const char *name = event_type_name(id);
        if (name && evl_id_set_has(ids, id) && g_hash_table_contains(names, name))
            evl_id_set_add(&kept, id);
    }
    *ids = kept;
}

static void narrow_logs(struct table_reading *reading, GHashTable *names)
{
    if (!reading->skips)
        reading->skips = g_new0(bool, reading->input_count);
    for (size_t i = 0; i < reading->input_count; i++)
        reading->skips[i] |= !g_hash_table_contains(names, reading->inputs[i].name);
}

void plan_narrow(const struct plan *plan, sqlite3_value **values, bool only_constants,
                 struct table_reading *reading)
{
    for (size_t i = 0; i < plan->constraint_count; i++) {
        const struct constraint *constraint = &plan->constraints[i];
        int column = constraint->column;
        if (only_constants && !constraint->is_constant)
            continue;
        if (column == relation_column(reading->relation, "time_ns")) {
            narrow_time(&reading->wanted, constraint->op, values[i]);
        } else if (column == LOG_COLUMN || is_type_column(reading->relation, column)) {
            g_autoptr(GHashTable) texts = texts_of(constraint, values[i]);
            if (column == LOG_COLUMN)
                narrow_logs(reading, texts);
            else
                narrow_types(&reading->wanted.ids, texts);
        }
    }
}
