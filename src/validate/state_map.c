#include "validate/state_map.h"

#include "support/limits.h"

static void page_free(void *page)
{
    g_free(((struct state_page *)page)->entries);
    g_free(page);
}

void state_map_free(struct state_map *map)
{
    g_clear_pointer(&map->pages, g_hash_table_unref);
}

static uint32_t bit_of(uint64_t id)
{
    return UINT32_C(1) << (id % STATE_PAGE_SIZE);
}

static struct state_page **cached_page(struct state_map *map, uint64_t id)
{
    return &map->cache[id / STATE_PAGE_SIZE % STATE_CACHE_SIZE];
}

static inline struct state_page *find_page(struct state_map *map, uint64_t id)
{
    struct state_page **cached = cached_page(map, id);
    if (LIKELY(*cached && (*cached)->number == id / STATE_PAGE_SIZE))
        return *cached;
    *cached = map->pages ? g_hash_table_lookup(map->pages, id_key(id / STATE_PAGE_SIZE)) : nullptr;
    return *cached;
}

static struct state_page *make_page(struct state_map *map, uint64_t id)
{
    struct state_page *page = find_page(map, id);
    if (page)
        return page;
    if (!map->pages)
        map->pages = id_table_new(page_free);
    page = g_new0(struct state_page, 1);
    page->number = id / STATE_PAGE_SIZE;
    g_hash_table_insert(map->pages, id_key(page->number), page);
    return page;
}

struct state_entry *state_map_find(struct state_map *map, uint64_t id)
{
    struct state_page *page = find_page(map, id);
    return page && (page->present & bit_of(id)) ? &page->entries[id % STATE_PAGE_SIZE] : nullptr;
}

bool state_map_knows(struct state_map *map, uint64_t id)
{
    const struct state_page *page = find_page(map, id);
    return page && ((page->present | page->retired) & bit_of(id));
}

/*
 * A page has at least one live thread, and takes about as much memory as the model's thread does.
 */
[[gnu::noinline]] static void add_entries(struct state_map *map, struct state_page *page)
{
    check_limit(LIMIT_THREADS, ++map->live_pages);
    page->entries = g_new(struct state_entry, STATE_PAGE_SIZE);
}

void state_map_set(struct state_map *map, uint64_t id, struct state_entry entry)
{
    struct state_page *page = make_page(map, id);
    if (UNLIKELY(!page->entries))
        add_entries(map, page);
    page->entries[id % STATE_PAGE_SIZE] = entry;
    page->present |= bit_of(id);
    page->retired &= ~bit_of(id);
}

void state_map_remove(struct state_map *map, uint64_t id)
{
    struct state_page *page = find_page(map, id);
    if (!page)
        return;
    page->present &= ~bit_of(id);
    if (page->present == 0 && page->entries) {
        g_clear_pointer(&page->entries, g_free);
        map->live_pages--;
    }
    if (page->present == 0 && page->retired == 0) {
        *cached_page(map, id) = nullptr;
        g_hash_table_remove(map->pages, id_key(page->number));
    }
}

void state_map_retire(struct state_map *map, uint64_t id)
{
    make_page(map, id)->retired |= bit_of(id);
    state_map_remove(map, id);
}

static int by_number(const void *a, const void *b)
{
    return compare_u64(((const struct state_page *)a)->number,
                       ((const struct state_page *)b)->number);
}

void state_map_visit(const struct state_map *map,
                     void (*visit)(void *context, uint64_t id, const struct state_entry *entry),
                     void *context)
{
    GList *pages =
        map->pages ? g_list_sort(g_hash_table_get_values(map->pages), by_number) : nullptr;
    for (const GList *item = pages; item; item = item->next) {
        const struct state_page *page = item->data;
        for (unsigned i = 0; i < STATE_PAGE_SIZE; i++) {
            if ((page->present | page->retired) & bit_of(i))
                visit(context, (page->number * STATE_PAGE_SIZE) + i,
                      page->present & bit_of(i) ? &page->entries[i] : nullptr);
        }
    }
    g_list_free(pages);
}
