/* The items with the highest scores, out of any number. Of equal ones, the earlier stay. */
#pragma once

#include "analysis/report.h"

/* An item is a struct that starts with this. */
struct ranked {
    uint64_t score;
    struct evl_bytes label; /* copied when the item is added; may be null */
};

struct ranking {
    GArray *items;
    size_t limit;
    uint64_t offered;
    bool is_full;
    uint64_t lowest_score; /* that is kept, once it is full */
};

struct ranking ranking_new(size_t item_size, size_t limit);
void ranking_free(struct ranking *ranking);

/* Offer a score. If it is wanted, make the item and add it. */
static inline bool ranking_wants(struct ranking *ranking, uint64_t score)
{
    ranking->offered++;
    return !ranking->is_full || score > ranking->lowest_score;
}

void ranking_add(struct ranking *ranking, const void *item);

/* Put the items in order, highest first, and give their count. */
size_t ranking_sort(struct ranking *ranking);

static inline const void *ranking_item(const struct ranking *ranking, size_t index)
{
    return ranking->items->data + (index * g_array_get_element_size(ranking->items));
}

/* Sort pointers to items of any kind, and say how many of them a table of `limit` rows shows. */
size_t rank_pointers(GPtrArray *items, GCompareFunc order, size_t limit, struct table *table);
