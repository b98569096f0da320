/* Memory for many small things that are all freed together. */
#pragma once

#include "base/util.h"

/* {} is empty. */
struct arena {
    struct slab *newest;
    uint8_t *at, *end;
    size_t size; /* of all its slabs */
};

/* Zeros, aligned as by malloc(). They last until arena_free(). */
[[nodiscard]] void *arena_take(struct arena *arena, size_t size);
void arena_free(struct arena *arena);
