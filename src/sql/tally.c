#include "sql/tally.h"

#include "sql/buckets.h"

struct group {
    struct evl_bytes key; /* an array of data */
    uint64_t row_count;
    struct bucket *bucket;
};

struct tally {
    const struct ordering *order;
    struct named_table groups;
    struct buckets *buckets; /* null if the key is all that the query uses */

    /* The key's columns come first. */
    uint8_t columns[MOST_ATTRIBUTES];
    struct datum data[MOST_ATTRIBUTES];
    size_t key_size;

    guint groups_begun;
    struct group *group;
    struct row row;
};

/* A key's texts last, so their addresses stand for them. At worst, equal keys are counted apart. */
static void add_row(struct tally *tally, const struct row *row)
{
    struct datum *key = tally->data; /* whose padding is hashed too, and stays zero */
    for (size_t i = 0; i < tally->key_size; i++) {
        const struct datum *datum = row_datum(row, tally->columns[i]);
        key[i].kind = datum->kind;
        key[i].text = datum_is_text(datum) ? datum->text : (struct evl_bytes){};
        if (datum->kind == DATUM_NUMBER || datum->kind == DATUM_FLAG)
            key[i].number = datum->number;
    }
    struct evl_bytes bytes = {(const uint8_t *)key, tally->key_size * sizeof *key};
    struct group *group = named_table_get(&tally->groups, bytes);
    group->row_count++;
    if (!tally->buckets)
        return;
    if (UNLIKELY(!group->bucket))
        group->bucket = bucket_new(tally->buckets);
    bucket_add(tally->buckets, group->bucket, row);
}

/* As SQLite does: nulls, then numbers, then texts. */
static int compare_data(const struct datum *a, const struct datum *b)
{
    if (datum_is_text(a) && datum_is_text(b))
        return bytes_compare(a->text, b->text);
    return a->kind == b->kind ? compare_u64(a->number, b->number) : compare_u64(a->kind, b->kind);
}

static struct row key_of(const struct tally *tally, const void *item)
{
    const struct group *group = *(const struct group *const *)item;
    return (struct row){(const void *)group->key.data, tally->key_size, tally->columns};
}

static int compare_groups(const void *a, const void *b, void *context)
{
    const struct tally *tally = context;
    struct row left = key_of(tally, a);
    struct row right = key_of(tally, b);
    for (size_t i = 0; i < tally->order->count; i++) {
        struct order_term term = tally->order->terms[i];
        size_t column = (size_t)term.column;
        int order = compare_data(row_datum(&left, column), row_datum(&right, column));
        if (order != 0)
            return term.is_descending ? -order : order;
    }
    return 0;
}

struct tally *tally_new(struct table_reading *reading, const struct plan *plan)
{
    struct tally *tally = g_new0(struct tally, 1);
    tally->order = &plan->order;
    tally->groups = named_table_new(sizeof(struct group), nullptr);
    if (plan->columns != plan->key)
        tally->buckets = buckets_new(plan->columns & ~plan->key);
    for (size_t i = 0; i < reading->relation->attribute_count; i++) {
        if (column_set_has(plan->key, i))
            tally->columns[tally->key_size++] = (uint8_t)i;
    }
    for (const struct row *row; (row = reading_next(reading));)
        add_row(tally, row);
    g_ptr_array_sort_with_data(tally->groups.items, compare_groups, tally);
    tally->row = (struct row){tally->data, tally->key_size, tally->columns};
    return tally;
}

void tally_free(struct tally *tally)
{
    named_table_free(&tally->groups);
    g_clear_pointer(&tally->buckets, buckets_free);
    g_free(tally);
}

const struct row *tally_next(struct tally *tally)
{
    if (UNLIKELY(!tally->group || tally->group->row_count == 0)) {
        if (tally->groups_begun == tally->groups.items->len)
            return nullptr;
        tally->group = tally->groups.items->pdata[tally->groups_begun++];
        memcpy(tally->data, tally->group->key.data, tally->group->key.size);
    }
    tally->group->row_count--;
    tally->row.id++;
    size_t size = tally->key_size;
    if (tally->buckets)
        tally->row.count = size + bucket_take(tally->buckets, tally->group->bucket,
                                              tally->data + size, tally->columns + size);
    return &tally->row;
}
