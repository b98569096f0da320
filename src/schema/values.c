/* The fields of any event, for callers that do not know its type in advance. */
#include "base/util.h"
#include "schema/schema.h"

static inline void set_number(struct evl_value *value, uint64_t number)
{
    *value = (struct evl_value){.number = number};
}

static inline void set_bytes(struct evl_value *value, struct evl_bytes bytes)
{
    *value = (struct evl_value){.bytes = bytes};
}

struct decoder {
    struct evl_payload payload;
    struct evl_value *next;
    size_t count;
    bool has_all; /* of the optional fields so far */
};

/* The result is how many fields the event has. `left` gets the size of the rest. */
typedef size_t decode_function(const struct evl_event *event, struct evl_value *values,
                               size_t *left);

/* clang-format off */
#define TAKE(TYPE)                                                                                 \
    _Generic((EVL_TYPE_##TYPE){}, struct evl_bytes: set_bytes, default: set_number)(               \
        decoder.next++, evl_take_##TYPE(&decoder.payload));                                        \
    decoder.count += decoder.has_all;
#define EVL_FIELD(TYPE, field) TAKE(TYPE)
#define EVL_LATER(TYPE, field)                                                                     \
    decoder.has_all &= decoder.payload.left >= evl_least_size(EVL_FIELD_##TYPE);                   \
    TAKE(TYPE)
#define EVL_EVENT(id, CONSTANT, name, CLASS, HOME, description, text, ...)                         \
    __VA_OPT__(                                                                                    \
    static size_t decode_##name(const struct evl_event *event, struct evl_value *values,           \
                                size_t *left)                                                      \
    {                                                                                              \
        struct decoder decoder = {evl_event_payload(event), values, 0, true};                      \
        __VA_ARGS__                                                                                \
        *left = decoder.payload.left;                                                              \
        return decoder.count;                                                                      \
    })
#include <evlog/events.def>

#define EVL_EVENT(id, CONSTANT, name, CLASS, HOME, description, text, ...)                         \
    __VA_OPT__([id] = decode_##name,)
static decode_function *const decoders[EVL_ID_COUNT] = {
#include <evlog/events.def>
};
/* clang-format on */

size_t evl_event_values(const struct evl_event *event, struct evl_value values[EVL_MAX_FIELDS])
{
    size_t left;
    return decoders[event->id] ? decoders[event->id](event, values, &left) : 0;
}

bool evl_event_field(const struct evl_event *event, const char *name, struct evl_value *value)
{
    const struct evl_schema *schema = evl_schema_of(event->id);
    int index = schema ? evl_schema_field_index(schema, bytes_of(name)) : -1;
    struct evl_value values[EVL_MAX_FIELDS];
    if (index < 0 || (size_t)index >= evl_event_values(event, values))
        return false;
    *value = values[index];
    return true;
}

struct evl_bytes evl_event_extra(const struct evl_event *event)
{
    struct evl_value values[EVL_MAX_FIELDS];
    size_t left = event->size;
    if (decoders[event->id])
        decoders[event->id](event, values, &left);
    return (struct evl_bytes){event->payload + event->size - left, left};
}
