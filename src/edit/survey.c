#include "edit/survey.h"

enum { BATCH_SIZE = 256 };

static void note_capset(struct survey *survey, struct evl_capset_create create)
{
    survey->has_process |= create.type == EVL_CAPSET_OS_PROCESS;
    survey->spare_capset = MAX(survey->spare_capset, create.capset + 1);
}

static void note_wall_clock(struct survey *survey, const struct evl_event *event)
{
    if (survey->has_wall_clock)
        return;
    survey->zero_unix_ns = epoch_of(event);
    survey->has_wall_clock = true;
}

static void note_particulars(struct survey *survey, const struct evl_event *event)
{
    uint64_t number;
    switch (event->id) {
    case EVL_CAPSET_CREATE:
        note_capset(survey, evl_decode_capset_create(event));
        break;
    case EVL_WALL_CLOCK_TIME:
        note_wall_clock(survey, event);
        break;
    case EVL_CAP_CREATE:
        survey->has_start_up = true;
        break;
    case EVL_STARTUP:
        survey->has_start_up = true;
        number = evl_decode_startup(event).n_caps;
        id_range_add(&survey->ranges[SPACE_CAP], sub_capped(number, 1));
        break;
    case EVL_HEAP_PROF_SAMPLE_STRING:
        if (is_info_table_sample(event, &number))
            id_range_add(&survey->ranges[SPACE_ADDRESS], number);
        break;
    default:
        break;
    }
}

/* The events are all of one cap. */
static void note_batch(struct survey *survey, struct id_finder *finder,
                       const struct evl_event *events, size_t count)
{
    if (events->cap != EVL_NO_CAP)
        id_range_add(&survey->ranges[SPACE_CAP], events->cap);
    for (const struct evl_event *event = events; event < events + count; event++) {
        id_range_add(&survey->ranges[SPACE_TIME], event->time_ns);
        survey->shortest_payload[event->id] = MIN(survey->shortest_payload[event->id], event->size);
        struct id_places places = find_ids(finder, event);
        for (const struct id_place *place = places.begin; place < places.end; place++) {
            uint64_t id;
            if (id_at(event, place, &id))
                id_range_add(&survey->ranges[place->space], id);
        }
        note_particulars(survey, event);
    }
}

struct survey survey_log(struct log *log, struct id_finder *finder)
{
    struct survey survey = {};
    for (size_t space = 0; space < SPACE_COUNT; space++)
        survey.ranges[space] = (struct id_range){UINT64_MAX, 0};
    for (size_t id = 0; id < EVL_ID_COUNT; id++)
        survey.shortest_payload[id] = UINT32_MAX;

    struct evl_event events[BATCH_SIZE];
    size_t count;
    while (log_scan(log, events, BATCH_SIZE, &count) == EVL_OK)
        note_batch(&survey, finder, events, count);
    if (!survey.has_process)
        id_range_add(&survey.ranges[SPACE_CAPSET], survey.spare_capset);
    return survey;
}
