#include "viewer/timeline/tracks.h"

#include "support/units.h"

#define SHARE(name) {name, BLEND_MEAN, FROM_INTERVALS}
#define LEVEL(name) {name, BLEND_MEAN, FROM_HELD_SAMPLES}
#define PEAK(name) {name, BLEND_PEAK, FROM_HELD_SAMPLES}
#define RATE(name) {name, BLEND_MEAN, FROM_SPREAD_SAMPLES}
#define INSTANTS {"instants", BLEND_BITS, FROM_INTERVALS}
#define CAP_STATES SHARE("running"), SHARE("collecting"), SHARE("waiting")
#define THREAD_STATES_AS(LANE)                                                                     \
    LANE("running"), LANE("runnable"), LANE("gc"), LANE("foreign"), LANE("mvar"), LANE("stm"),     \
        LANE("black_hole"), LANE("delay"), LANE("io"), LANE("throw_to"), LANE("other")

const struct track_type TRACK_TYPES[TRACK_KIND_COUNT] = {
    [TRACK_ACTIVITY] = {"activity", .sum_of = TRACK_CAP, .lanes = {CAP_STATES}},
    [TRACK_GC] = {"gc", .lanes = {SHARE("paused"), {"longest", BLEND_PEAK, FROM_INTERVALS}}},
    [TRACK_NONMOVING] = {"nonmoving", .lanes = {LEVEL("mark"), LEVEL("sweep")}},
    [TRACK_EVENTS] = {"events", .lanes = {INSTANTS}},
    [TRACK_CAP] = {"cap", true, .lanes = {CAP_STATES, INSTANTS}},
    [TRACK_HEAP] = {"heap", true, .lanes = {PEAK("size"), PEAK("blocks"), PEAK("live")}},
    [TRACK_ALLOCATION] = {"allocation", .sum_of = TRACK_CAP_ALLOCATION, .lanes = {RATE("bytes")}},
    [TRACK_CAP_ALLOCATION] = {"cap_allocation", true, .lanes = {RATE("bytes")}},
    [TRACK_SPANS] = {"spans", true, .lanes = {SHARE("span")}},
    [TRACK_SPARKS_MADE] = {"sparks_made", true,
                           .lanes = {RATE("created"), RATE("dud"), RATE("overflowed")}},
    [TRACK_SPARKS_USED] = {"sparks_used", true,
                           .lanes = {RATE("converted"), RATE("fizzled"), RATE("gcd")}},
    [TRACK_SPARK_POOL] = {"spark_pool", true, .lanes = {LEVEL("mean"), PEAK("largest")}},
    [TRACK_THREAD] = {"thread", .lanes = {THREAD_STATES_AS(SHARE)}},
    [TRACK_GROUP] = {"group", .lanes = {THREAD_STATES_AS(LEVEL)}},
};

int compare_track_ids(const void *a, const void *b)
{
    const struct track_id *one = a;
    const struct track_id *other = b;
    return one->kind != other->kind ? compare_u64(one->kind, other->kind)
                                    : compare_u64(one->number, other->number);
}

char *track_id_text(struct track_id id)
{
    const struct track_type *type = &TRACK_TYPES[id.kind];
    return type->is_numbered ? g_strdup_printf("%s-%u", type->name, id.number)
                             : g_strdup(type->name);
}

bool parse_track_id(const char *text, struct track_id *id)
{
    size_t length = strcspn(text, "-");
    uint64_t number = 0;
    bool has_number = text[length] != '\0';
    if (has_number && (!parse_count(text + length + 1, &number) || number > UINT32_MAX))
        return false;
    for (enum track_kind kind = 0; kind < TRACK_KIND_COUNT; kind++) {
        const struct track_type *type = &TRACK_TYPES[kind];
        if (bytes_equal(bytes_of(type->name), (struct evl_bytes){(const uint8_t *)text, length})) {
            *id = (struct track_id){kind, (uint32_t)number};
            return has_number == type->is_numbered;
        }
    }
    return false;
}
