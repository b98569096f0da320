/* The table of schemas, expanded from events.def. */
#include "schema/schema.h"

#include "base/util.h"

#include <strings.h>

/* Two rows with one id declare the same enumerator, which no compiler flag can let through. */
enum {
#define EVL_EVENT(id, ...) DUPLICATE_EVENT_ID_##id,
#include <evlog/events.def>
};

#define EVL_EVENT(id, ...) static_assert((id) < EVL_UNKNOWN, "raise EVL_UNKNOWN above every id");
#include <evlog/events.def>

/* clang-format off */
#define EVL_FIELD(TYPE, field) {#field, EVL_FIELD_##TYPE, EVL_ALWAYS},
#define EVL_LATER(TYPE, field) {#field, EVL_FIELD_##TYPE, EVL_ADDED_LATER},
#define EVL_RETIRED(TYPE, field) {#field, EVL_FIELD_##TYPE, EVL_NO_LONGER_WRITTEN},
#define EVL_EVENT(id, CONSTANT, name, CLASS, HOME, description, text, ...)                         \
    [id] = &(const struct evl_schema){                                                             \
        id, EVL_CLASS_##CLASS, EVL_HOME_##HOME, #CONSTANT, #name, description, text,               \
        COUNT_OF(((struct evl_field_schema[]){__VA_ARGS__ {}})) - 1, {__VA_ARGS__}},
static const struct evl_schema *const schemas[EVL_ID_COUNT] = {
#include <evlog/events.def>
};
/* clang-format on */

const struct evl_schema *evl_schema_of(unsigned id)
{
    return id < EVL_ID_COUNT ? schemas[id] : nullptr;
}

const struct evl_schema *evl_schema_named(const char *name)
{
    for (unsigned id = 0; id < EVL_ID_COUNT; id++) {
        if (schemas[id] && strcasecmp(schemas[id]->name, name) == 0)
            return schemas[id];
    }
    return nullptr;
}

size_t evl_schema_least_size(const struct evl_schema *schema)
{
    size_t size = 0;
    for (size_t i = 0; i < schema->field_count; i++) {
        if (schema->fields[i].presence == EVL_ALWAYS)
            size += evl_least_size(schema->fields[i].type);
    }
    return size;
}

bool evl_schema_is_variable(const struct evl_schema *schema)
{
    for (size_t i = 0; i < schema->field_count; i++) {
        if (evl_field_is_bytes(schema->fields[i].type))
            return true;
    }
    return false;
}

size_t evl_schema_current_fields(const struct evl_schema *schema)
{
    size_t count = schema->field_count;
    while (count > 0 && schema->fields[count - 1].presence == EVL_NO_LONGER_WRITTEN)
        count--;
    return count;
}

int evl_schema_field_index(const struct evl_schema *schema, struct evl_bytes name)
{
    for (size_t i = 0; i < schema->field_count; i++) {
        if (bytes_equal(bytes_of(schema->fields[i].name), name))
            return (int)i;
    }
    return -1;
}

const struct evl_class_info *evl_class_info(enum evl_class event_class)
{
    static const struct evl_class_info classes[EVL_CLASS_COUNT] = {
        [EVL_CLASS_FRAMING] = {"framing", nullptr},
        [EVL_CLASS_PROCESS] = {"process", nullptr},
        [EVL_CLASS_CAPS] = {"caps", nullptr},
        [EVL_CLASS_SCHEDULER] = {"scheduler", "+RTS -ls", 's'},
        [EVL_CLASS_GC] = {"gc", "+RTS -lg", 'g'},
        [EVL_CLASS_SPARK_COUNTERS] = {"spark_counters", "-threaded, +RTS -lp", 'p'},
        [EVL_CLASS_SPARKS] = {"sparks", "-threaded, +RTS -lf", 'f'},
        [EVL_CLASS_USER] = {"user", "traceEvent, +RTS -lu", 'u'},
        [EVL_CLASS_HEAP_PROFILE] = {"heap_profile", "+RTS -l -hT"},
        [EVL_CLASS_COST_CENTRES] = {"cost_centres", "-prof"},
        [EVL_CLASS_TIME_PROFILE] = {"time_profile", "-prof, +RTS -l -p"},
        [EVL_CLASS_INFO_TABLES] = {"info_tables", "-finfo-table-map"},
        [EVL_CLASS_NONMOVING] = {"nonmoving", "+RTS -l -xn"},
        [EVL_CLASS_NONMOVING_CENSUS] = {"nonmoving_census", "+RTS -ln -xn", 'n'},
        [EVL_CLASS_TICKY] = {"ticky", "-ticky, +RTS -lT", 'T'},
        [EVL_CLASS_RUNTIME_MESSAGES] = {"runtime_messages", nullptr},
        [EVL_CLASS_EDEN] = {"eden", nullptr},
        [EVL_CLASS_MERCURY] = {"mercury", nullptr},
        [EVL_CLASS_PERF] = {"perf", nullptr},
    };
    return &classes[event_class];
}

bool evl_id_sets_meet(const struct evl_id_set *a, const struct evl_id_set *b)
{
    for (size_t i = 0; i < COUNT_OF(a->words); i++) {
        if (a->words[i] & b->words[i])
            return true;
    }
    return false;
}

bool evl_id_set_has_class(const struct evl_id_set *set, enum evl_class event_class)
{
    for (unsigned id = 0; id < EVL_ID_COUNT; id++) {
        if (schemas[id] && schemas[id]->event_class == event_class &&
            evl_id_set_has(set, schemas[id]->id))
            return true;
    }
    return false;
}
