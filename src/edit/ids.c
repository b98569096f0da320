#include "edit/ids.h"

#include "model/censuses.h"

#include <glib.h>

static const enum id_space SPACE_OF[EVL_FIELD_TYPE_COUNT] = {
    [EVL_FIELD_TIME] = SPACE_TIME,
    [EVL_FIELD_SAMPLE_TIME] = SPACE_TIME,
    [EVL_FIELD_THREAD] = SPACE_THREAD,
    [EVL_FIELD_STOP_INFO] = SPACE_THREAD,
    [EVL_FIELD_CAP] = SPACE_CAP,
    [EVL_FIELD_WIDE_CAP] = SPACE_CAP,
    [EVL_FIELD_CAPSET] = SPACE_CAPSET,
    [EVL_FIELD_TASK] = SPACE_TASK,
    [EVL_FIELD_OS_THREAD] = SPACE_OS_THREAD,
    [EVL_FIELD_COST_CENTRE] = SPACE_COST_CENTRE,
    [EVL_FIELD_ADDRESS] = SPACE_ADDRESS,
    [EVL_FIELD_STRING_ID] = SPACE_STRING,
    [EVL_FIELD_SPARK] = SPACE_SPARK,
    [EVL_FIELD_PROCESS] = SPACE_PROCESS,
    [EVL_FIELD_MACHINE] = SPACE_MACHINE,
    [EVL_FIELD_PERF_ID] = SPACE_PERF,
    [EVL_FIELD_STACK] = SPACE_COST_CENTRE,
};

static struct id_place place_at(size_t offset, enum evl_field_type type)
{
    return (struct id_place){(uint32_t)offset, (uint8_t)evl_least_size(type), SPACE_OF[type], type};
}

/* `values` give the sizes of the fields that vary. The result is how many places there are. */
static size_t list_places(const struct evl_schema *schema, const struct evl_value *values,
                          struct id_place *places)
{
    size_t count = 0;
    size_t offset = 0;
    for (size_t i = 0; i < schema->field_count; i++) {
        enum evl_field_type type = schema->fields[i].type;
        if (type == EVL_FIELD_STACK) {
            size_t first = offset + evl_least_size(type);
            for (size_t level = 0; level < evl_stack_depth(values[i].bytes); level++)
                places[count++] =
                    place_at(first + (level * sizeof(EVL_TYPE_COST_CENTRE)), EVL_FIELD_COST_CENTRE);
        } else if (SPACE_OF[type] != SPACE_NONE) {
            places[count++] = place_at(offset, type);
        }
        offset += evl_least_size(type) + values[i].bytes.size;
    }
    return count;
}

static bool is_irregular(const struct evl_schema *schema)
{
    bool varies = false;
    for (size_t i = 0; i < schema->field_count; i++) {
        varies |= evl_field_is_bytes(schema->fields[i].type);
        if (varies && SPACE_OF[schema->fields[i].type] != SPACE_NONE)
            return true;
    }
    return false;
}

struct id_finder *id_finder_new(void)
{
    static const struct evl_value empty[EVL_MAX_FIELDS];
    struct id_finder *finder = g_new0(struct id_finder, 1);
    for (unsigned id = 0; id < EVL_ID_COUNT; id++) {
        const struct evl_schema *schema = evl_schema_of(id);
        if (!schema)
            continue;
        finder->types[id].is_irregular = is_irregular(schema);
        finder->types[id].count = (uint8_t)list_places(schema, empty, finder->types[id].places);
    }
    return finder;
}

struct id_places find_irregular_ids(struct id_finder *finder, const struct evl_event *event)
{
    struct evl_value values[EVL_MAX_FIELDS];
    evl_event_values(event, values);
    size_t count = list_places(evl_schema_of(event->id), values, finder->found);
    return (struct id_places){finder->found, finder->found + count};
}

bool is_info_table_sample(const struct evl_event *event, uint64_t *address)
{
    if (event->id != EVL_HEAP_PROF_SAMPLE_STRING)
        return false;
    *address = address_of_label(evl_decode_heap_prof_sample_string(event).label);
    return *address != 0;
}
