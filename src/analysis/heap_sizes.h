/* The sizes that the collector reports, for a log with no heap profile. */
#pragma once

#include "analysis/trends.h"
#include "model/model.h"

enum size_kind : uint8_t { SIZE_HEAP, SIZE_BLOCKS, SIZE_LIVE, SIZE_KIND_COUNT };

extern const char *const SIZE_NAMES[SIZE_KIND_COUNT];

/* Of any sample but one of allocation. */
enum size_kind size_kind_of(const struct heap_sample *sample);

/* The events that the model needs for these. */
static constexpr enum evl_id SIZE_EVENT_IDS[] = {EVL_HEAP_SIZE, EVL_BLOCKS_SIZE, EVL_HEAP_LIVE};

struct heap_sizes {
    const struct model *model;
    struct trends *trends[SIZE_KIND_COUNT]; /* each is reported at times of its own */

    /* If set, it is told each size, as a census whose one band is the size's kind. */
    struct census_listener listener;
};

[[nodiscard]] struct heap_sizes *heap_sizes_new(struct model *model);
void heap_sizes_free(struct heap_sizes *sizes);
