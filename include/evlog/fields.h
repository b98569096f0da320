/*
 * The types of events' fields, and how each is taken from a payload. The decoders in
 * <evlog/events.h> are built from these; a program rarely calls them itself.
 */
#ifndef EVLOG_FIELDS_H
#define EVLOG_FIELDS_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

/** Bytes that belong to someone else. They have no terminator, and need not be UTF-8. */
struct evl_bytes {
    const uint8_t *data;
    size_t size;
};

/* clang-format off */

/* X(NAME, C type, the type's name in GHC's runtime). On the wire these are big-endian. */
#define EVL_INTEGER_TYPES(X)                                                                       \
    X(U8,          uint8_t,  "StgWord8")                                                           \
    X(U16,         uint16_t, "StgWord16")                                                          \
    X(U32,         uint32_t, "StgWord32")                                                          \
    X(U64,         uint64_t, "StgWord64")                                                          \
    X(TIME,        uint64_t, "EventTimestamp")                                                     \
    X(SAMPLE_TIME, uint64_t, "StgWord64")                                                          \
    X(THREAD,      uint32_t, "EventThreadID")                                                      \
    X(STOP_INFO,   uint32_t, "EventThreadID") /* a black hole's owner, or a stack's words */       \
    X(CAP,         uint16_t, "EventCapNo")                                                         \
    X(WIDE_CAP,    uint32_t, "StgWord32")                                                          \
    X(CAPSET,      uint32_t, "EventCapsetID")                                                      \
    X(CAPSET_TYPE, uint16_t, "EventCapsetType")                                                    \
    X(TASK,        uint64_t, "EventTaskId")                                                        \
    X(OS_THREAD,   uint64_t, "EventKernelThreadId")                                                \
    X(COST_CENTRE, uint32_t, "StgWord32")                                                          \
    X(ADDRESS,     uint64_t, "StgWord64")                                                          \
    X(STRING_ID,   uint32_t, "StgWord32")                                                          \
    X(SPARK,       uint32_t, "StgWord32")                                                          \
    X(PROCESS,     uint32_t, "StgWord32")                                                          \
    X(MACHINE,     uint16_t, "StgWord16")                                                          \
    X(PERF_ID,     uint32_t, "StgWord32")

/*
 * Integers that runtimes have written in more than one way. Each decodes to today's meaning. The
 * last column is the fewest bytes that it takes on the wire.
 */
#define EVL_VERSIONED_TYPES(X)                                                                     \
    X(STATUS,      uint16_t, "StgWord16", 2) /* enum evl_stop_status */                            \
    X(BLOCK_SIZE,  uint64_t, "StgWord8",  1) /* bytes */

/* X(NAME, the fewest bytes that it takes on the wire). All decode to struct evl_bytes. */
#define EVL_BYTES_TYPES(X)                                                                         \
    X(TEXT,           0) /* the rest of the payload */                                             \
    X(TEXT_BEFORE_ID, 0) /* the rest, but for a 32-bit id */                                       \
    X(CSTR,           1) /* up to a NUL, which is left out */                                      \
    X(STRINGS,        0) /* the rest: see evl_next_string() */                                     \
    X(BINARY,         0) /* the rest */                                                            \
    X(STACK,          1) /* cost centres, innermost first: see evl_stack_at() */

/* clang-format on */

#define EVL_FIELD_TYPES(X) EVL_INTEGER_TYPES(X) EVL_VERSIONED_TYPES(X) EVL_BYTES_TYPES(X)

enum evl_field_type : uint8_t {
#define EVL_X(NAME, ...) EVL_FIELD_##NAME,
    EVL_FIELD_TYPES(EVL_X)
#undef EVL_X
};

/* NOLINTNEXTLINE(bugprone-macro-parentheses): it is a term of a sum */
#define EVL_X(...) +1
enum { EVL_FIELD_TYPE_COUNT = 0 EVL_FIELD_TYPES(EVL_X) };
#undef EVL_X

#define EVL_X(NAME, c_type, ...) typedef c_type EVL_TYPE_##NAME;
EVL_INTEGER_TYPES(EVL_X)
EVL_VERSIONED_TYPES(EVL_X)
#undef EVL_X
#define EVL_X(NAME, least_size) typedef struct evl_bytes EVL_TYPE_##NAME;
EVL_BYTES_TYPES(EVL_X)
#undef EVL_X

/** The fewest bytes that a field of this type takes on the wire. */
static inline size_t evl_least_size(enum evl_field_type type)
{
#define EVL_INTEGER(NAME, c_type, ghc_type) sizeof(c_type),
#define EVL_VERSIONED(NAME, c_type, ghc_type, least_size) least_size,
#define EVL_BYTES(NAME, least_size) least_size,
    static constexpr uint8_t sizes[] = {EVL_INTEGER_TYPES(EVL_INTEGER) EVL_VERSIONED_TYPES(
        EVL_VERSIONED) EVL_BYTES_TYPES(EVL_BYTES)};
#undef EVL_INTEGER
#undef EVL_VERSIONED
#undef EVL_BYTES
    return sizes[type];
}

/** Why a thread stopped, numbered as GHC does today. Other values are passed on as they are. */
enum evl_stop_status : uint16_t {
    EVL_STOP_HEAP_OVERFLOW = 1,
    EVL_STOP_STACK_OVERFLOW = 2,
    EVL_STOP_YIELDING = 3,
    EVL_STOP_BLOCKED = 4,
    EVL_STOP_FINISHED = 5,
    EVL_STOP_FOREIGN_CALL = 6,
    EVL_STOP_MVAR = 7,
    EVL_STOP_BLACK_HOLE = 8,
    EVL_STOP_READ = 9,
    EVL_STOP_WRITE = 10,
    EVL_STOP_DELAY = 11,
    EVL_STOP_STM = 12,
    EVL_STOP_DO_PROC = 13,
    EVL_STOP_C_CALL = 16,
    EVL_STOP_C_CALL_INTERRUPTIBLE = 17,
    EVL_STOP_THROW_TO = 18,
    EVL_STOP_MIGRATING = 19,
    EVL_STOP_MVAR_READ = 20,
    EVL_STOP_IO_COMPLETION = 21,
};

enum evl_capset_type : uint16_t {
    EVL_CAPSET_CUSTOM = 1,
    EVL_CAPSET_OS_PROCESS = 2,
    EVL_CAPSET_CLOCK_DOMAIN = 3,
};

/** Old ways of writing a field, which a log's header gives away. */
enum evl_quirk : uint8_t {
    EVL_QUIRK_NONE,
    EVL_QUIRK_SHIFTED_STATUS,  /**< GHC 7.7 to 7.8.2 */
    EVL_QUIRK_LOG2_BLOCK_SIZE, /**< up to GHC 9.8 */
};

/** The part of a payload that is still to be taken. Past its end, fields are 0 or empty. */
struct evl_payload {
    const uint8_t *at;
    size_t left;
    enum evl_quirk quirk;
};

/** The big-endian integer of 1 to 8 bytes at `bytes`. */
static inline uint64_t evl_load(const uint8_t *bytes, size_t width)
{
    uint64_t value = 0;
    memcpy(&value, bytes, width);
#if __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
    value = __builtin_bswap64(value);
#endif
    return value >> (8 * (sizeof value - width));
}

static inline struct evl_bytes evl_take_bytes(struct evl_payload *payload, size_t size)
{
    struct evl_bytes bytes = {payload->at, size < payload->left ? size : payload->left};
    payload->at += bytes.size;
    payload->left -= bytes.size;
    return bytes;
}

static inline uint64_t evl_take_integer(struct evl_payload *payload, size_t width)
{
    if (payload->left < width)
        return 0;
    return evl_load(evl_take_bytes(payload, width).data, width);
}

#define EVL_X(NAME, c_type, ghc_type)                                                              \
    static inline c_type evl_take_##NAME(struct evl_payload *payload)                              \
    {                                                                                              \
        return (c_type)evl_take_integer(payload, sizeof(c_type));                                  \
    }
EVL_INTEGER_TYPES(EVL_X)
#undef EVL_X

static inline uint16_t evl_take_STATUS(struct evl_payload *payload)
{
    uint16_t status = evl_take_U16(payload);
    /* GHC bug 9003 put readMVar where the black hole had been, and moved the rest up by one. */
    if (payload->quirk != EVL_QUIRK_SHIFTED_STATUS || status < EVL_STOP_BLACK_HOLE ||
        status > EVL_STOP_MVAR_READ)
        return status;
    if (status == EVL_STOP_BLACK_HOLE)
        return EVL_STOP_MVAR_READ;
    return (uint16_t)(status - 1);
}

static inline uint64_t evl_take_BLOCK_SIZE(struct evl_payload *payload)
{
    if (payload->quirk != EVL_QUIRK_LOG2_BLOCK_SIZE)
        return evl_take_U16(payload);
    uint8_t log2_size = evl_take_U8(payload);
    return log2_size < 64 ? UINT64_C(1) << log2_size : 0;
}

static inline struct evl_bytes evl_take_TEXT(struct evl_payload *payload)
{
    return evl_take_bytes(payload, payload->left);
}
#define evl_take_STRINGS evl_take_TEXT
#define evl_take_BINARY evl_take_TEXT

static inline struct evl_bytes evl_take_TEXT_BEFORE_ID(struct evl_payload *payload)
{
    size_t id_size = sizeof(EVL_TYPE_STRING_ID);
    return evl_take_bytes(payload, payload->left > id_size ? payload->left - id_size : 0);
}

static inline struct evl_bytes evl_take_CSTR(struct evl_payload *payload)
{
    const uint8_t *nul = (const uint8_t *)memchr(payload->at, 0, payload->left);
    struct evl_bytes text =
        evl_take_bytes(payload, nul ? (size_t)(nul - payload->at) : payload->left);
    evl_take_bytes(payload, 1);
    return text;
}

static inline struct evl_bytes evl_take_STACK(struct evl_payload *payload)
{
    size_t depth = evl_take_U8(payload);
    return evl_take_bytes(payload, depth * sizeof(EVL_TYPE_COST_CENTRE));
}

/** How many cost centres a STACK field has. */
static inline size_t evl_stack_depth(struct evl_bytes stack)
{
    return stack.size / sizeof(EVL_TYPE_COST_CENTRE);
}

/** The cost centre at `index` of a STACK field. Index 0 is the innermost. */
static inline uint32_t evl_stack_at(struct evl_bytes stack, size_t index)
{
    size_t width = sizeof(EVL_TYPE_COST_CENTRE);
    return (uint32_t)evl_load(stack.data + (index * width), width);
}

/** Move the first string of a STRINGS field into `*string`. False when none is left. */
static inline bool evl_next_string(struct evl_bytes *strings, struct evl_bytes *string)
{
    if (strings->size == 0)
        return false;
    struct evl_payload rest = {strings->data, strings->size, EVL_QUIRK_NONE};
    *string = evl_take_CSTR(&rest);
    strings->data = rest.at;
    strings->size = rest.left;
    return true;
}

#endif
