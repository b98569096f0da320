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

/* clang-format off */
#define TAKE(TYPE)                                                                                 \
    _Generic((EVL_TYPE_##TYPE){}, struct evl_bytes: set_bytes, default: set_number)(               \
        values++, evl_take_##TYPE(&payload));
#define EVL_FIELD(TYPE, field) count++; TAKE(TYPE)
#define EVL_LATER(TYPE, field)                                                                     \
    whole = whole && payload.left >= evl_least_size(EVL_FIELD_##TYPE);                             \
    count += whole;                                                                                \
    TAKE(TYPE)
#define EVL_EVENT(id, CONSTANT, name, CLASS, HOME, description, text, ...)                         \
    __VA_OPT__(case id: __VA_ARGS__ break;)
/* clang-format on */

/* NOLINTNEXTLINE(readability-function-size): one case for each row of the schema */
static inline size_t take_values(const struct evl_event *event, struct evl_value *values,
                                 struct evl_bytes *extra)
{
    struct evl_payload payload = evl_event_payload(event);
    size_t count = 0;
    bool whole = true;
    switch (event->id) { /* NOLINT(bugprone-branch-clone): many events have the same fields */
#include <evlog/events.def>
    default:
        break;
    }
    *extra = (struct evl_bytes){payload.at, payload.left};
    return count;
}

size_t evl_event_values(const struct evl_event *event, struct evl_value values[EVL_MAX_FIELDS])
{
    struct evl_bytes extra;
    return take_values(event, values, &extra);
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
    struct evl_bytes extra;
    take_values(event, values, &extra);
    return extra;
}
