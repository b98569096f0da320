/* GLib's containers, for the keys that logs have: numbers, and bytes that may hold NULs. */
#pragma once

#include "support/arena.h"

#include <glib.h>

static_assert(sizeof(void *) == sizeof(uint64_t), "64-bit ids are kept in pointers");

/* The key of a number, in a table made with id_table_new(). */
static inline void *id_key(uint64_t id)
{
    return (void *)(uintptr_t)id; /* NOLINT(performance-no-int-to-ptr) */
}

static inline uint64_t id_of_key(const void *key)
{
    return (uintptr_t)key;
}

/* `free_value` may be null. */
[[nodiscard]] GHashTable *id_table_new(GDestroyNotify free_value);

/* A copy with a NUL after it, for bytes_free(). */
[[nodiscard]] struct evl_bytes bytes_copy(struct evl_bytes bytes);
void bytes_free(struct evl_bytes bytes);

static inline struct evl_bytes bytes_copy_unless_null(struct evl_bytes bytes)
{
    return bytes.data ? bytes_copy(bytes) : bytes;
}

/* In no order. The table keeps them. */
[[nodiscard]] GPtrArray *hash_table_values(GHashTable *table);

/* The same, but it lasts as long as the chunk. Null stays null. */
struct evl_bytes bytes_in_chunk(GStringChunk *chunk, struct evl_bytes bytes);

static inline struct evl_bytes bytes_in(GBytes *bytes)
{
    return (struct evl_bytes){g_bytes_get_data(bytes, nullptr), g_bytes_get_size(bytes)};
}

int bytes_compare(struct evl_bytes a, struct evl_bytes b);

/*
 * A table of structs that start with their name, a `struct evl_bytes`. It owns them and their
 * names. `clear`, if not null, frees whatever else one holds.
 */
struct named_table {
    GHashTable *by_name;
    GPtrArray *items; /* in the order of their first use */
    struct arena memory;
    size_t item_size;
    uint64_t name_bytes;
    GDestroyNotify clear;
};

struct named_table named_table_new(size_t item_size, GDestroyNotify clear);
void named_table_free(struct named_table *table);
void *named_table_find(const struct named_table *table, struct evl_bytes name);

/* The item with this name. A new one is all zeros but for its name. */
void *named_table_get(struct named_table *table, struct evl_bytes name);

/* For tables of one's own whose keys point to a `struct evl_bytes`. */
guint bytes_key_hash(const void *key);
gboolean bytes_key_equal(const void *a, const void *b);
