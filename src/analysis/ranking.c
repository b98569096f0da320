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
    if (added->label.data)
        added->label = bytes_copy(added->label);
    if (ranking->items->len / 2 >= ranking->limit)
        ranking_sort(ranking);
}

size_t rank_pointers(GPtrArray *items, GCompareFunc order, size_t limit, struct table *table)
{
    g_ptr_array_sort(items, order);
    table->omitted_rows = sub_capped(items->len, limit);
    return min_u64(items->len, limit);
}
