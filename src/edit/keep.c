#include "edit/keep.h"

/* No two events start within this many bytes. */
enum { BYTES_PER_MARK = 8 };

/* Each of these defines the first id that it has. */
static const bool IS_DEFINITION[EVL_ID_COUNT] = {
    [EVL_INTERN_STRING] = true, [EVL_CREATE_PROCESS] = true,
    [EVL_PERF_NAME] = true,     [EVL_HEAP_PROF_COST_CENTRE] = true,
    [EVL_IPE] = true,           [EVL_TICKY_COUNTER_DEF] = true,
};

static const enum id_space DEFINED_SPACES[] = {SPACE_STRING, SPACE_PROCESS, SPACE_PERF,
                                               SPACE_COST_CENTRE, SPACE_ADDRESS};

/* These describe the whole run, as the events of the class "process" do. */
static const bool IS_SETTING[EVL_ID_COUNT] = {
    [EVL_CAPSET_CREATE] = true,  [EVL_HEAP_INFO_GHC] = true, [EVL_HEAP_PROF_BEGIN] = true,
    [EVL_PROF_BEGIN] = true,     [EVL_VERSION] = true,       [EVL_PROGRAM_INVOCATION] = true,
    [EVL_CREATE_MACHINE] = true,
};

struct keep keep_new(struct log *log, const struct filter *filter)
{
    struct keep keep = {
        .filter = filter,
        .finder = id_finder_new(),
        .marks = g_malloc0((log->source.position / BYTES_PER_MARK / CHAR_BIT) + 1),
    };
    for (size_t i = 0; i < COUNT_OF(DEFINED_SPACES); i++)
        keep.named[DEFINED_SPACES[i]] = id_table_new(nullptr);
    return keep;
}

void keep_free(struct keep *keep)
{
    for (size_t i = 0; i < COUNT_OF(DEFINED_SPACES); i++)
        g_hash_table_unref(keep->named[DEFINED_SPACES[i]]);
    g_free(keep->marks);
    g_free(keep->finder);
}

void keep_mark(struct keep *keep, uint64_t offset)
{
    uint64_t bit = offset / BYTES_PER_MARK;
    keep->marks[bit / CHAR_BIT] |= (uint8_t)((offset > 0 ? 1U : 0U) << (bit % CHAR_BIT));
}

bool keep_is_marked(const struct keep *keep, uint64_t offset)
{
    uint64_t bit = offset / BYTES_PER_MARK;
    return (keep->marks[bit / CHAR_BIT] >> (bit % CHAR_BIT)) & 1;
}

void keep_definitions_for(struct keep *keep, const struct evl_event *event)
{
    uint64_t id;
    if (is_info_table_sample(event, &id))
        g_hash_table_add(keep->named[SPACE_ADDRESS], id_key(id));
    struct id_places places = find_ids(keep->finder, event);
    for (const struct id_place *place = places.begin; place < places.end; place++) {
        if (keep->named[place->space] && id_at(event, place, &id))
            g_hash_table_add(keep->named[place->space], id_key(id));
    }
}

static bool is_of_class(enum evl_id id, enum evl_class event_class)
{
    const struct evl_schema *schema = evl_schema_of(id);
    return schema && schema->event_class == event_class;
}

static bool is_identity(enum evl_id id)
{
    return IS_SETTING[id] || is_of_class(id, EVL_CLASS_PROCESS);
}

bool keep_has(const struct keep *keep, const struct evl_event *event)
{
    if (keep_is_marked(keep, event->offset) || is_identity(event->id) ||
        is_of_class(event->id, EVL_CLASS_CAPS))
        return true;
    if (!IS_DEFINITION[event->id])
        return false;
    const struct id_place *place = find_ids(keep->finder, event).begin;
    uint64_t id;
    return id_at(event, place, &id) && g_hash_table_contains(keep->named[place->space], id_key(id));
}

struct evl_id_set keep_late_ids(void)
{
    struct evl_id_set ids = {};
    for (enum evl_id id = 0; id < EVL_ID_COUNT; id++) {
        if (IS_DEFINITION[id] || is_identity(id))
            evl_id_set_add(&ids, id);
    }
    return ids;
}
