#include "read/quirks.h"

static bool declares_size(const struct evl_header *header, unsigned wire_id, unsigned size)
{
    const struct evl_type *type = evl_header_type(header, wire_id);
    return type && type->declared_size == size;
}

/* Mercury had 39 and 40 before GHC took them for sparks. */
static unsigned schema_id(const struct evl_type *type, const struct evl_header *header)
{
    if (!declares_size(header, EVL_SPARK_STEAL, EVL_VARIABLE_SIZE))
        return type->wire_id;
    switch (type->wire_id) {
    case EVL_SPARK_STEAL:
        return EVL_INTERN_STRING;
    case EVL_SPARK_FIZZLE:
        return EVL_MER_CALLING_MAIN;
    default:
        return type->wire_id;
    }
}

/* GHC 6.12 declares 8 bytes for each thread id, and writes 4. */
static bool overstates_thread_ids(const struct evl_type *type, const struct evl_header *header)
{
    if (!declares_size(header, EVL_CREATE_THREAD, sizeof(uint64_t)))
        return false;
    switch (type->wire_id) {
    case EVL_CREATE_THREAD:
    case EVL_RUN_THREAD:
    case EVL_STOP_THREAD:
    case EVL_THREAD_RUNNABLE:
    case EVL_MIGRATE_THREAD:
    case EVL_RUN_SPARK:
    case EVL_STEAL_SPARK:
    case EVL_THREAD_WAKEUP:
    case EVL_CREATE_SPARK_THREAD:
    case EVL_ASSIGN_THREAD_TO_PROCESS:
    case EVL_SEND_MESSAGE:
    case EVL_RECEIVE_MESSAGE:
    case EVL_SEND_RECEIVE_LOCAL_MESSAGE:
        return true;
    default:
        return false;
    }
}

static bool declares_size_never_written(const struct evl_type *type)
{
    static const struct {
        uint16_t wire_id, declared_size;
    } slips[] = {
        {EVL_STARTUP, 0},      /* GHC 6.12 */
        {EVL_TASK_CREATE, 14}, /* these three: one state of GHC 9.3 */
        {EVL_CONC_MARK_END, 0},
        {EVL_TICKY_COUNTER_BEGIN_SAMPLE, 32},
    };
    for (size_t i = 0; i < COUNT_OF(slips); i++) {
        if (slips[i].wire_id == type->wire_id && slips[i].declared_size == type->declared_size)
            return true;
    }
    return false;
}

static enum evl_quirk field_quirk(const struct evl_type *type, const struct evl_header *header)
{
    /* GHC 7.8.3 began to declare event 59 to show that its stop codes are back in order. */
    if (type->id == EVL_STOP_THREAD && type->size > type->least_size &&
        evl_header_type(header, EVL_USER_MARKER) && !evl_header_type(header, EVL_HACK_BUG_T9003))
        return EVL_QUIRK_SHIFTED_STATUS;
    if (type->id == EVL_NONMOVING_HEAP_CENSUS && type->size == type->least_size)
        return EVL_QUIRK_LOG2_BLOCK_SIZE;
    return EVL_QUIRK_NONE;
}

void evl_interpret_type(struct evl_type *type, const struct evl_header *header)
{
    type->id = EVL_UNKNOWN;
    type->size = type->declared_size;

    const struct evl_schema *schema = evl_schema_of(schema_id(type, header));
    if (!schema || evl_schema_is_variable(schema) != (type->size == EVL_VARIABLE_SIZE))
        return;
    uint16_t least_size = (uint16_t)evl_schema_least_size(schema);
    if (overstates_thread_ids(type, header) || declares_size_never_written(type))
        type->size = least_size;
    if (type->size < least_size)
        return;
    type->id = schema->id;
    type->least_size = least_size;
    type->quirk = field_quirk(type, header);
}

size_t evl_ipe_size(struct evl_bytes available, size_t stated, bool is_all)
{
    constexpr size_t string_count = 6;
    constexpr size_t length_range = (size_t)UINT16_MAX + 1;
    constexpr size_t largest = sizeof(EVL_TYPE_ADDRESS) + (string_count * length_range);

    size_t searchable = min_u64(available.size, largest);
    size_t end = sizeof(EVL_TYPE_ADDRESS);
    for (size_t i = 0; i < string_count; i++) {
        const uint8_t *nul =
            end < searchable ? memchr(available.data + end, 0, searchable - end) : nullptr;
        if (!nul)
            return is_all || searchable == largest ? stated : available.size + 1;
        end = (size_t)(nul - available.data) + 1;
    }
    /* A length that is off by more than one is no slip: it tells of added or missing fields. */
    bool within_one = (stated - end + 1) % length_range <= 2;
    return within_one ? end : stated;
}
