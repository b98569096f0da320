#include "sql/tally.h"

struct distinct_row {
    struct evl_bytes key; /* its data */
    uint64_t count;
};

struct tally {
    const struct order *order;
    uint8_t columns[MOST_ATTRIBUTES];
    size_t column_count;
    struct named_table distinct;

    guint position;
    uint64_t repeats_left;
    struct row row;
};

static struct row row_of(const struct tally *tally, const struct distinct_row *distinct)
{
    return (struct row){(const void *)distinct->key.data, tally->column_count, tally->columns};
}

/* These texts last, so their addresses stand for them. At worst, equal rows are counted apart. */
static void count_row(struct tally *tally, const struct row *row, struct datum *key)
{
    for (size_t i = 0; i < tally->column_count; i++) {
        const struct datum *datum = row_datum(row, tally->columns[i]);
        key[i].kind = datum->kind;
        key[i].text = datum_is_text(datum) ? datum->text : (struct evl_bytes){};
        if (datum->kind == DATUM_NUMBER || datum->kind == DATUM_FLAG)
            key[i].number = datum->number;
    }
    struct evl_bytes bytes = {(const uint8_t *)key, tally->column_count * sizeof *key};
    ((struct distinct_row *)named_table_get(&tally->distinct, bytes))->count++;
}

/* As SQLite does: nulls, then numbers, then texts. */
static int compare_data(const struct datum *a, const struct datum *b)
{
    if (datum_is_text(a) && datum_is_text(b))
        return bytes_compare(a->text, b->text);
    return a->kind == b->kind ? compare_u64(a->number, b->number) : compare_u64(a->kind, b->kind);
}

static int compare_rows(const void *a, const void *b, void *context)
{
    const struct tally *tally = context;
    struct row left = row_of(tally, *(const struct distinct_row *const *)a);
    struct row right = row_of(tally, *(const struct distinct_row *const *)b);
    for (size_t i = 0; i < tally->order->count; i++) {
        struct order_term term = tally->order->terms[i];
        size_t column = (size_t)term.column;
        int order = compare_data(row_datum(&left, column), row_datum(&right, column));
        if (order != 0)
            return term.is_descending ? -order : order;
    }
    return 0;
}

struct tally *tally_new(struct reading *reading, const struct plan *plan)
{
    struct tally *tally = g_new0(struct tally, 1);
    tally->order = &plan->order;
    tally->distinct = named_table_new(sizeof(struct distinct_row), nullptr);
    for (size_t i = 0; i < reading->relation->attribute_count; i++) {
        if (column_set_has(plan->columns, i))
            tally->columns[tally->column_count++] = (uint8_t)i;
    }
    /* Its padding is hashed too, and stays zero. */
    g_autofree struct datum *key = g_new0(struct datum, tally->column_count);
    for (const struct row *row; (row = reading_next(reading));)
        count_row(tally, row, key);
    g_ptr_array_sort_with_data(tally->distinct.items, compare_rows, tally);
    return tally;
}

void tally_free(struct tally *tally)
{
    named_table_free(&tally->distinct);
    g_free(tally);
}

const struct row *tally_next(struct tally *tally)
{
    if (tally->repeats_left == 0) {
        if (tally->position == tally->distinct.items->len)
            return nullptr;
        const struct distinct_row *distinct = tally->distinct.items->pdata[tally->position++];
        uint64_t id = tally->row.id;
        tally->row = row_of(tally, distinct);
        tally->row.id = id;
        tally->repeats_left = distinct->count;
    }
    tally->repeats_left--;
    tally->row.id++;
    return &tally->row;
}
