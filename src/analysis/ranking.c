#include "analysis/ranking.h"

static void clear_item(void *item)
{
    bytes_free(((struct ranked *)item)->label);
}

struct ranking ranking_new(size_t item_size, size_t limit)
{
    struct ranking ranking = {.items = g_array_new(false, false, (guint)item_size), .limit = limit};
    g_array_set_clear_func(ranking.items, clear_item);
    return ranking;
}

void ranking_free(struct ranking *ranking)
{
    g_array_unref(ranking->items);
}

static int highest_first(const void *a, const void *b)
{
    return compare_u64(((const struct ranked *)b)->score, ((const struct ranked *)a)->score);
}

size_t ranking_sort(struct ranking *ranking)
{
    g_array_sort(ranking->items, highest_first);
    if (ranking->items->len >= ranking->limit) {
        g_array_set_size(ranking->items, (guint)ranking->limit);
        ranking->is_full = true;
        ranking->lowest_score =
            ((const struct ranked *)ranking_item(ranking, ranking->limit - 1))->score;
    }
    return ranking->items->len;
}

void ranking_add(struct ranking *ranking, const void *item)
{
    g_array_append_vals(ranking->items, item, 1);
    struct ranked *added = (struct ranked *)ranking_item(ranking, ranking->items->len - 1);
    added->label = bytes_copy_unless_null(added->label);
    if (ranking->items->len / 2 >= ranking->limit)
        ranking_sort(ranking);
}

static int call_order(const void *a, const void *b, void *order)
{
    return (*(GCompareFunc *)order)(a, b);
}

/*
 * With millions of names and ten rows, most items need only one comparison, with the tenth so far.
 */
size_t rank_pointers(GPtrArray *items, GCompareFunc order, size_t limit, struct table *table)
{
    void **all = items->pdata;
    size_t candidates = 0;
    bool has_threshold = false;
    for (size_t i = 0; i < items->len; i++) {
        if (has_threshold && order(&all[i], &all[limit - 1]) >= 0)
            continue;
        void *candidate = all[i];
        all[i] = all[candidates];
        all[candidates++] = candidate;
        if (limit > 0 && candidates / 2 >= limit) {
            g_qsort_with_data(all, (int)candidates, sizeof *all, call_order, &order);
            candidates = limit;
            has_threshold = true;
        }
    }
    g_qsort_with_data(all, (int)candidates, sizeof *all, call_order, &order);
    table->omitted_rows = sub_capped(items->len, limit);
    return min_u64(items->len, limit);
}
