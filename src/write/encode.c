#include "write/encode.h"

static const char HEADER_START[] = "hdrbhetb";
static const char HEADER_END[] = "hetehdredatb";
static const char TYPE_START[] = "etb";
static const char TYPE_END[] = "ete";

static size_t field_size(enum evl_field_type type, struct evl_value value)
{
#define NUMBER(NAME, c_type, ...)                                                                  \
    case EVL_FIELD_##NAME:                                                                         \
        return evl_size_##NAME((c_type)value.number);
#define BYTES(NAME, ...)                                                                           \
    case EVL_FIELD_##NAME:                                                                         \
        return evl_size_##NAME(value.bytes);
    switch (type) {
        EVL_INTEGER_TYPES(NUMBER)
        EVL_VERSIONED_TYPES(NUMBER)
        EVL_BYTES_TYPES(BYTES) /* NOLINT(bugprone-branch-clone) */
    }
#undef NUMBER
#undef BYTES
    unreachable();
}

static uint8_t *put_field(uint8_t *at, enum evl_field_type type, struct evl_value value)
{
#define NUMBER(NAME, c_type, ...)                                                                  \
    case EVL_FIELD_##NAME:                                                                         \
        return evl_put_##NAME(at, (c_type)value.number);
#define BYTES(NAME, ...)                                                                           \
    case EVL_FIELD_##NAME:                                                                         \
        return evl_put_##NAME(at, value.bytes);
    switch (type) {
        EVL_INTEGER_TYPES(NUMBER)
        EVL_VERSIONED_TYPES(NUMBER)
        EVL_BYTES_TYPES(BYTES) /* NOLINT(bugprone-branch-clone) */
    }
#undef NUMBER
#undef BYTES
    unreachable();
}

size_t evl_fields_size(const struct evl_schema *schema, const struct evl_value *values,
                       size_t count)
{
    size_t size = 0;
    for (size_t i = 0; i < count; i++)
        size = add_capped(size, field_size(schema->fields[i].type, values[i]));
    return size;
}

uint8_t *evl_put_fields(uint8_t *at, const struct evl_schema *schema,
                        const struct evl_value *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        at = put_field(at, schema->fields[i].type, values[i]);
    return at;
}

struct evl_type evl_current_type(const struct evl_schema *schema)
{
    static const struct evl_value zeros[EVL_MAX_FIELDS];
    uint16_t size = EVL_VARIABLE_SIZE;
    if (!evl_schema_is_variable(schema))
        size = (uint16_t)evl_fields_size(schema, zeros, evl_schema_current_fields(schema));
    return (struct evl_type){
        .wire_id = schema->id,
        .declared_size = size,
        .size = size,
        .id = schema->id,
        .least_size = (uint16_t)evl_schema_least_size(schema),
        .description = bytes_of(schema->description),
    };
}

size_t evl_header_size(const struct evl_type *types, size_t count)
{
    constexpr size_t bare_type_size =
        sizeof TYPE_START + (2 * sizeof(uint16_t)) + (2 * sizeof(uint32_t)) + sizeof TYPE_END;
    size_t size = strlen(HEADER_START) + strlen(HEADER_END);
    for (size_t i = 0; i < count; i++)
        size += bare_type_size + types[i].description.size + types[i].extension.size;
    return size;
}

static uint8_t *put_counted(uint8_t *at, struct evl_bytes bytes)
{
    return evl_put_BINARY(evl_put_U32(at, (uint32_t)bytes.size), bytes);
}

uint8_t *evl_put_header(uint8_t *at, const struct evl_type *types, size_t count)
{
    at = evl_put_TEXT(at, bytes_of(HEADER_START));
    for (size_t i = 0; i < count; i++) {
        at = evl_put_CSTR(at, bytes_of(TYPE_START));
        at = evl_put_U16(at, types[i].wire_id);
        at = evl_put_U16(at, types[i].declared_size);
        at = put_counted(at, types[i].description);
        at = put_counted(at, types[i].extension);
        at = evl_put_CSTR(at, bytes_of(TYPE_END));
    }
    return evl_put_TEXT(at, bytes_of(HEADER_END));
}

void evl_put_marker(uint8_t *start, uint64_t start_time_ns, struct evl_block_marker block)
{
    const struct evl_value values[] = {{block.size}, {block.end_time}, {block.cap}};
    uint8_t *payload = evl_put_head(start, EVL_BLOCK_MARKER, start_time_ns, false, 0);
    evl_put_fields(payload, evl_schema_of(EVL_BLOCK_MARKER), values, COUNT_OF(values));
}
