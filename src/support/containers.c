#include "support/containers.h"

#include "support/limits.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

/* GLib's own hash drops the upper half, and ids that differ only there would all collide. */
static guint hash_id(const void *key)
{
    constexpr guint golden_ratio = 0x9e3779b1;
    return (guint)id_of_key(key) + (golden_ratio * (guint)(id_of_key(key) >> 32));
}

GHashTable *id_table_new(GDestroyNotify free_value)
{
    return g_hash_table_new_full(hash_id, nullptr, nullptr, free_value);
}

struct evl_bytes bytes_copy(struct evl_bytes bytes)
{
    uint8_t *copy = g_malloc(bytes.size + 1);
    if (bytes.size > 0)
        memcpy(copy, bytes.data, bytes.size);
    copy[bytes.size] = '\0';
    return (struct evl_bytes){copy, bytes.size};
}

void bytes_free(struct evl_bytes bytes)
{
    g_free((void *)bytes.data);
}

struct evl_bytes bytes_in_chunk(GStringChunk *chunk, struct evl_bytes bytes)
{
    if (!bytes.data)
        return bytes;
    char *copy = g_string_chunk_insert_len(chunk, (const char *)bytes.data, (gssize)bytes.size);
    return (struct evl_bytes){(const uint8_t *)copy, bytes.size};
}

static void add_value(void *, void *value, void *values)
{
    g_ptr_array_add(values, value);
}

GPtrArray *hash_table_values(GHashTable *table)
{
    GPtrArray *values = g_ptr_array_sized_new(g_hash_table_size(table));
    g_hash_table_foreach(table, add_value, values);
    return values;
}

int bytes_compare(struct evl_bytes a, struct evl_bytes b)
{
    size_t shared = min_u64(a.size, b.size);
    int order = shared > 0 ? memcmp(a.data, b.data, shared) : 0;
    return order != 0 ? order : compare_u64(a.size, b.size);
}

guint bytes_key_hash(const void *key)
{
    const struct evl_bytes *bytes = key;
    return (guint)XXH3_64bits(bytes->data, bytes->size);
}

gboolean bytes_key_equal(const void *a, const void *b)
{
    return bytes_equal(*(const struct evl_bytes *)a, *(const struct evl_bytes *)b);
}

struct named_table named_table_new(size_t item_size, GDestroyNotify clear)
{
    return (struct named_table){
        .by_name = g_hash_table_new(bytes_key_hash, bytes_key_equal),
        .items = g_ptr_array_new(),
        .item_size = item_size,
        .clear = clear,
    };
}

void named_table_free(struct named_table *table)
{
    for (guint i = 0; table->clear && i < table->items->len; i++)
        table->clear(table->items->pdata[i]);
    arena_free(&table->memory);
    g_ptr_array_unref(table->items);
    g_hash_table_unref(table->by_name);
}

void *named_table_find(const struct named_table *table, struct evl_bytes name)
{
    return g_hash_table_lookup(table->by_name, &name);
}

void *named_table_get(struct named_table *table, struct evl_bytes name)
{
    struct evl_bytes *item = named_table_find(table, name);
    if (!item) {
        table->name_bytes += name.size;
        check_limit(LIMIT_NAMES, table->items->len + 1);
        check_limit(LIMIT_NAME_BYTES, table->name_bytes);
        /* The name follows its item, so that a look-up finds both in one place. */
        item = arena_take(&table->memory, table->item_size + name.size + 1);
        uint8_t *copy = (uint8_t *)item + table->item_size;
        if (name.size > 0)
            memcpy(copy, name.data, name.size);
        *item = (struct evl_bytes){copy, name.size};
        g_hash_table_add(table->by_name, item);
        g_ptr_array_add(table->items, item);
    }
    return item;
}
