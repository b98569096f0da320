/* Where events name things, as the field types of the schema tell. */
#pragma once

#include "base/util.h"
#include "schema/schema.h"

/* Two ids name the same thing if they are equal and of one space. */
enum id_space : uint8_t {
    SPACE_NONE,
    SPACE_THREAD,
    SPACE_CAP,
    SPACE_CAPSET,
    SPACE_TASK,
    SPACE_OS_THREAD,
    SPACE_COST_CENTRE,
    SPACE_ADDRESS,
    SPACE_STRING,
    SPACE_SPARK,
    SPACE_PROCESS,
    SPACE_MACHINE,
    SPACE_PERF,
    SPACE_TIME, /* no id, but it too must move when a log does */
    SPACE_COUNT,
};

struct id_place {
    uint32_t offset; /* in the payload */
    uint8_t width;
    enum id_space space;
    enum evl_field_type type;
};

struct id_places {
    const struct id_place *begin, *end;
};

enum { MAX_ID_PLACES = EVL_MAX_FIELDS + EVL_MAX_STACK_DEPTH };

struct id_finder {
    struct {
        bool is_irregular; /* an id comes in or after a field whose size varies */
        uint8_t count;
        struct id_place places[EVL_MAX_FIELDS];
    } types[EVL_ID_COUNT];
    struct id_place found[MAX_ID_PLACES];
};

/* For g_free(). */
[[nodiscard]] struct id_finder *id_finder_new(void);

struct id_places find_irregular_ids(struct id_finder *finder, const struct evl_event *event);

/* The places where an event may have an id. They last until the next call. */
static inline struct id_places find_ids(struct id_finder *finder, const struct evl_event *event)
{
    if (UNLIKELY(finder->types[event->id].is_irregular))
        return find_irregular_ids(finder, event);
    const struct id_place *places = finder->types[event->id].places;
    return (struct id_places){places, places + finder->types[event->id].count};
}

/* Constant widths make these single loads and stores. */
static inline uint64_t load_id(const uint8_t *payload, const struct id_place *place)
{
    const uint8_t *at = payload + place->offset;
    if (place->width == sizeof(uint32_t))
        return evl_load(at, sizeof(uint32_t));
    return place->width == sizeof(uint16_t) ? evl_load(at, sizeof(uint16_t))
                                            : evl_load(at, sizeof(uint64_t));
}

static inline void store_id(uint8_t *payload, const struct id_place *place, uint64_t id)
{
    uint8_t *at = payload + place->offset;
    if (place->width == sizeof(uint32_t))
        evl_put_U32(at, (uint32_t)id);
    else if (place->width == sizeof(uint16_t))
        evl_put_U16(at, (uint16_t)id);
    else
        evl_put_U64(at, id);
}

/* False if the event is of a layout without that field, or the field names nothing. */
static inline bool id_at(const struct evl_event *event, const struct id_place *place, uint64_t *id)
{
    if (place->offset + place->width > event->size)
        return false;
    *id = load_id(event->payload, place);
    if (place->type == EVL_FIELD_THREAD)
        return *id != UINT32_MAX; /* Mercury's "no thread" */
    if (place->type == EVL_FIELD_STOP_INFO)
        return *id != 0 && evl_decode_stop_thread(event).status == EVL_STOP_BLACK_HOLE;
    if (place->space == SPACE_CAP)
        return *id < EVL_NO_CAP;
    return place->space != SPACE_ADDRESS || *id != 0;
}

/* Whether it is a sample of a -hi profile, whose label is the address of an info table. */
bool is_info_table_sample(const struct evl_event *event, uint64_t *address);
