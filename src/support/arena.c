#include "support/arena.h"

#include "base/platform.h"

#include <glib.h>

static constexpr size_t LARGEST_SLAB = 32 * MIB;

/* From here on, most of the time would go to the first touch of each small page. */
static constexpr size_t LARGE_SLAB = 8 * MIB;

struct slab {
    struct slab *older;
    alignas(max_align_t) uint8_t room[];
};

/* Slabs double in size. Under a sanitizer each thing has its own, so that an overrun shows. */
static void add_slab(struct arena *arena, size_t needed)
{
    size_t usual = __has_feature(address_sanitizer) ? 0 : min_u64(arena->size, LARGEST_SLAB);
    size_t size = max_u64(needed, usual);
    struct slab *slab = g_malloc(sizeof *slab + size);
    if (size >= LARGE_SLAB)
        evl_prefer_huge_pages(slab, size);
    slab->older = arena->newest;
    *arena = (struct arena){slab, slab->room, slab->room + size, arena->size + size};
}

void *arena_take(struct arena *arena, size_t size)
{
    constexpr size_t alignment = alignof(max_align_t);
    size_t rounded = (size + alignment - 1) / alignment * alignment;
    if (UNLIKELY(rounded > (size_t)(arena->end - arena->at)))
        add_slab(arena, rounded);
    void *taken = memset(arena->at, 0, size);
    arena->at += rounded;
    return taken;
}

void arena_free(struct arena *arena)
{
    while (arena->newest) {
        struct slab *slab = arena->newest;
        arena->newest = slab->older;
        g_free(slab);
    }
    *arena = (struct arena){};
}
