/* A log's header: the event types that it declares, corrected for what old writers got wrong. */
#pragma once

#include "base/error.h"
#include "base/util.h"
#include "schema/schema.h"

static constexpr size_t EVL_MAX_HEADER_SIZE = 4 * MIB;
static constexpr char EVL_HEADER_MAGIC[] = "hdrbhetb";
static constexpr size_t EVL_HEADER_MAGIC_SIZE = sizeof EVL_HEADER_MAGIC - 1;

enum { EVL_QUICK_IDS = 256 };

/* Values of `strides` that are not the size of an event. */
enum { EVL_STRIDE_UNUSUAL = 0, EVL_STRIDE_VARIABLE = 1 };

struct evl_header {
    /* By wire id, for the framing loop: how far it is from one event to the next, and its type. */
    uint32_t strides[EVL_QUICK_IDS];
    const struct evl_type *quick_types[EVL_QUICK_IDS];

    struct evl_type *types; /* in the header's order */
    size_t type_count;
    uint32_t *positions; /* by wire id: 1 + its index in `types`, or 0 */
    size_t position_count;

    size_t size;
    uint8_t bytes[];
};

/*
 * Check the header that starts `bytes`, at `offset` in the log.
 * EVL_OK with its size; EVL_AGAIN if it needs more bytes; or EVL_ERROR_FORMAT.
 */
[[nodiscard]] enum evl_status evl_header_measure(struct evl_bytes bytes, uint64_t offset,
                                                 size_t *size, struct evl_error *error);

/* A header from bytes that were measured, or null if memory has run out. */
[[nodiscard]] struct evl_header *evl_header_new(struct evl_bytes bytes);
void evl_header_free(struct evl_header *header);

/* The type with this wire id, or null if it is not declared. */
static inline const struct evl_type *evl_header_type(const struct evl_header *header,
                                                     unsigned wire_id)
{
    if (wire_id >= header->position_count || header->positions[wire_id] == 0)
        return nullptr;
    return &header->types[header->positions[wire_id] - 1];
}

/*
 * Whether these are the first bytes of a file that is no eventlog; if so, `error` says what it is.
 */
bool evl_header_is_foreign(struct evl_bytes start, struct evl_error *error);
