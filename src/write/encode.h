/* Headers, block markers and the payload of any event, for the writer and the editing commands. */
#pragma once

#include "base/util.h"
#include "schema/schema.h"

/* GHC's buffers are of this size, so no reader expects a larger block. */
static constexpr size_t EVL_MAX_BLOCK_SIZE = 2 * MIB;

/* The type as today's GHC would declare it. */
struct evl_type evl_current_type(const struct evl_schema *schema);

size_t evl_header_size(const struct evl_type *types, size_t count);
uint8_t *evl_put_header(uint8_t *at, const struct evl_type *types, size_t count);

/* Write the marker at `start`, in front of events that are already there. */
void evl_put_marker(uint8_t *start, uint64_t start_time_ns, struct evl_block_marker block);

/* These two take the first `count` fields of a schema, in today's layout. */
size_t evl_fields_size(const struct evl_schema *schema, const struct evl_value *values,
                       size_t count);
uint8_t *evl_put_fields(uint8_t *at, const struct evl_schema *schema,
                        const struct evl_value *values, size_t count);
