/*
 * A map from ids to small states. Ids come in dense runs, so they share pages, and the last pages
 * used are found without hashing. An id can be retired, which keeps one bit of it.
 */
#pragma once

#include "support/containers.h"

enum { STATE_PAGE_SIZE = 32, STATE_CACHE_SIZE = 64 };

struct state_entry {
    uint64_t value;
    uint64_t since_ns;
};

struct state_page {
    uint64_t number;
    uint32_t present, retired;   /* a bit for each id */
    struct state_entry *entries; /* null while none is present */
};

/* {} is empty. */
struct state_map {
    GHashTable *pages;
    size_t live_pages; /* those that have entries */
    struct state_page *cache[STATE_CACHE_SIZE];
};

void state_map_free(struct state_map *map);

/* Null if the id is absent or retired. */
struct state_entry *state_map_find(struct state_map *map, uint64_t id);

/* Whether the id is present or retired. */
bool state_map_knows(struct state_map *map, uint64_t id);

void state_map_set(struct state_map *map, uint64_t id, struct state_entry entry);
void state_map_remove(struct state_map *map, uint64_t id);
void state_map_retire(struct state_map *map, uint64_t id);

/* Visit the ids in ascending order. `entry` is null for a retired one. */
void state_map_visit(const struct state_map *map,
                     void (*visit)(void *context, uint64_t id, const struct state_entry *entry),
                     void *context);
