/*
 * How events and their fields are put on the wire: the reverse of <evlog/fields.h>. The posting
 * functions of <evlog/writer.h> are built from these; a program rarely calls them itself.
 *
 * For each field type, evl_size_TYPE() gives the bytes that a value takes, and evl_put_TYPE()
 * writes it and returns the place after it.
 */
#ifndef EVLOG_ENCODING_H
#define EVLOG_ENCODING_H

#include <evlog/events.h>

enum : uint16_t {
    /* An event starts with its id and its time, and then its length if it has one. */
    EVL_ID_SIZE = 2,
    EVL_EVENT_HEAD_SIZE = 10,
    EVL_VARIABLE_HEAD_SIZE = 12,

    EVL_MAX_PAYLOAD_SIZE = UINT16_MAX,
    EVL_MAX_STACK_DEPTH = UINT8_MAX,
};

/** Write a big-endian integer of 1 to 8 bytes. */
static inline uint8_t *evl_store(uint8_t *at, uint64_t value, size_t width)
{
    value <<= 8 * (sizeof value - width);
#if __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
    value = __builtin_bswap64(value);
#endif
    memcpy(at, &value, width);
    return at + width;
}

static inline size_t evl_event_size(bool is_variable, size_t payload_size)
{
    return (is_variable ? EVL_VARIABLE_HEAD_SIZE : EVL_EVENT_HEAD_SIZE) + payload_size;
}

/** Write all of an event but its payload. */
static inline uint8_t *evl_put_head(uint8_t *at, uint16_t wire_id, uint64_t time_ns,
                                    bool is_variable, size_t payload_size)
{
    at = evl_store(at, wire_id, sizeof wire_id);
    at = evl_store(at, time_ns, sizeof time_ns);
    return is_variable ? evl_store(at, payload_size, sizeof(uint16_t)) : at;
}

#define EVL_INTEGER(NAME, wire_type, ...)                                                          \
    static inline size_t evl_size_##NAME(EVL_TYPE_##NAME)                                          \
    {                                                                                              \
        return sizeof(wire_type);                                                                  \
    }                                                                                              \
    static inline uint8_t *evl_put_##NAME(uint8_t *at, EVL_TYPE_##NAME value)                      \
    {                                                                                              \
        return evl_store(at, value, sizeof(wire_type));                                            \
    }
EVL_INTEGER_TYPES(EVL_INTEGER)
/* The versioned types, as GHC writes them today. */
EVL_INTEGER(STATUS, uint16_t)
EVL_INTEGER(BLOCK_SIZE, uint16_t)
#undef EVL_INTEGER

static inline size_t evl_size_TEXT(struct evl_bytes text)
{
    return text.size;
}
#define evl_size_TEXT_BEFORE_ID evl_size_TEXT
#define evl_size_STRINGS evl_size_TEXT
#define evl_size_BINARY evl_size_TEXT

static inline uint8_t *evl_put_TEXT(uint8_t *at, struct evl_bytes text)
{
    if (text.size > 0)
        memcpy(at, text.data, text.size);
    return at + text.size;
}
#define evl_put_TEXT_BEFORE_ID evl_put_TEXT
#define evl_put_STRINGS evl_put_TEXT
#define evl_put_BINARY evl_put_TEXT

/* The text ends at its first NUL, as it will for a reader. */
static inline size_t evl_size_CSTR(struct evl_bytes text)
{
    const uint8_t *nul = text.size > 0 ? (const uint8_t *)memchr(text.data, 0, text.size) : nullptr;
    return (nul ? (size_t)(nul - text.data) : text.size) + 1;
}

static inline uint8_t *evl_put_CSTR(uint8_t *at, struct evl_bytes text)
{
    text.size = evl_size_CSTR(text) - 1;
    return evl_put_U8(evl_put_TEXT(at, text), 0);
}

/* A stack that is too deep keeps its innermost cost centres. */
static inline size_t evl_size_STACK(struct evl_bytes stack)
{
    size_t depth = evl_stack_depth(stack);
    if (depth > EVL_MAX_STACK_DEPTH)
        depth = EVL_MAX_STACK_DEPTH;
    return 1 + (depth * sizeof(EVL_TYPE_COST_CENTRE));
}

static inline uint8_t *evl_put_STACK(uint8_t *at, struct evl_bytes stack)
{
    stack.size = evl_size_STACK(stack) - 1;
    return evl_put_TEXT(evl_put_U8(at, (uint8_t)evl_stack_depth(stack)), stack);
}

/* evl_value_TYPE() wraps a field for the functions that take any event. */

#define EVL_X(NAME, ...)                                                                           \
    static inline struct evl_value evl_value_##NAME(EVL_TYPE_##NAME number) {                      \
        struct evl_value value = {number, {nullptr, 0}};                                           \
        return value;                                                                              \
    }
EVL_INTEGER_TYPES(EVL_X)
EVL_VERSIONED_TYPES(EVL_X)
#undef EVL_X

#define EVL_X(NAME, ...)                                                                           \
    static inline struct evl_value evl_value_##NAME(struct evl_bytes bytes) {                      \
        struct evl_value value = {0, bytes};                                                       \
        return value;                                                                              \
    }
EVL_BYTES_TYPES(EVL_X)
#undef EVL_X

#endif
