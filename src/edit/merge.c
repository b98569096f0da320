#include "edit/merge.h"

#include "edit/draft.h"
#include "edit/rescan.h"
#include "edit/shifts.h"

#include <inttypes.h>
#include <stdio.h>

/* The events that give an input a process of its own. */
static const enum evl_id PROCESS_EVENTS[] = {EVL_CAPSET_CREATE, EVL_CAPSET_ASSIGN_CAP};

/* An input that is being copied. It waits at each event that has no cap. */
struct cursor {
    const struct shifted_log *input; /* null once it has ended */
    struct rescan *rescan;           /* null until it has begun */
    const struct evl_event *waiting;
};

struct merger {
    struct draft draft;
    struct id_finder *finder;
};

/* Analyses keep processes apart by capset, which old, killed and restarted logs do not have. */
static void add_missing_process(struct draft *draft, const struct shifted_log *input)
{
    const struct survey *survey = &input->survey;
    struct id_range caps = survey->ranges[SPACE_CAP];
    if (survey->has_process || id_range_is_empty(caps))
        return;
    struct stamp start = {survey->ranges[SPACE_TIME].least + input->shifts[SPACE_TIME], EVL_NO_CAP};
    uint64_t capset = survey->spare_capset + input->shifts[SPACE_CAPSET];
    struct fields create = {EVL_CAPSET_CREATE, 2, {{capset}, {EVL_CAPSET_OS_PROCESS}}};
    draft_compose(draft, &create, start);
    for (uint64_t cap = caps.least; cap <= caps.most; cap++) {
        struct fields assign = {
            EVL_CAPSET_ASSIGN_CAP, 2, {{capset}, {cap + input->shifts[SPACE_CAP]}}};
        draft_compose(draft, &assign, start);
    }
}

static void warn_of_padding(const struct catalogue *catalogue, const struct shifted_log *input)
{
    for (unsigned id = 0; id < EVL_ID_COUNT; id++) {
        const struct evl_type *type = catalogue->by_id[id];
        if (!type || type->size == EVL_VARIABLE_SIZE ||
            input->survey.shortest_payload[id] >= type->size)
            continue;
        const struct evl_schema *schema = evl_schema_of(id);
        const struct evl_field_schema *last =
            schema->field_count > 0 ? &schema->fields[schema->field_count - 1] : nullptr;
        if (last && last->presence != EVL_ALWAYS)
            print_warning("%s: its %s events are older than another log's, and have no `%s`\n"
                          "That field is 0 for them in the output.",
                          input->log->name, schema->name, last->name);
    }
}

static void copy_info_table_sample(struct draft *draft, const struct evl_event *event,
                                   uint64_t address, struct stamp stamp)
{
    char label[sizeof "0xffffffffffffffff"];
    snprintf(label, sizeof label, "0x%" PRIx64, address);
    struct fields fields = fields_of(event);
    fields.values[fields.count - 1].bytes = bytes_of(label);
    draft_compose(draft, &fields, stamp);
}

static inline void copy_shifted(struct merger *merger, const struct evl_event *event,
                                const uint64_t *shifts)
{
    struct stamp stamp = {event->time_ns + shifts[SPACE_TIME], event->cap};
    if (event->cap != EVL_NO_CAP)
        stamp.cap += (uint16_t)shifts[SPACE_CAP];

    uint64_t id;
    if (UNLIKELY(shifts[SPACE_ADDRESS] > 0 && is_info_table_sample(event, &id))) {
        copy_info_table_sample(&merger->draft, event, id + shifts[SPACE_ADDRESS], stamp);
        return;
    }
    uint8_t *payload = draft_copy(&merger->draft, event, stamp);
    struct id_places places = find_ids(merger->finder, event);
    for (const struct id_place *place = places.begin; place < places.end; place++) {
        if (shifts[place->space] > 0 && id_at(event, place, &id))
            store_id(payload, place, id + shifts[place->space]);
    }
}

static void copy_until_global(struct merger *merger, struct cursor *cursor)
{
    const struct evl_event *event;
    while ((event = rescan_next(cursor->rescan)) && event->cap != EVL_NO_CAP)
        copy_shifted(merger, event, cursor->input->shifts);
    cursor->waiting = event;
}

/* Before its first event an input waits at its start, where its process may have to be added. */
static uint64_t waiting_time(const struct cursor *cursor)
{
    const struct shifted_log *input = cursor->input;
    uint64_t time_ns =
        cursor->rescan ? cursor->waiting->time_ns : input->survey.ranges[SPACE_TIME].least;
    return add_capped(time_ns, input->shifts[SPACE_TIME]);
}

static struct cursor *earliest_waiting(struct cursor *cursors, size_t count)
{
    struct cursor *earliest = nullptr;
    for (struct cursor *cursor = cursors; cursor < cursors + count; cursor++) {
        if (cursor->input && (!earliest || waiting_time(cursor) < waiting_time(earliest)))
            earliest = cursor;
    }
    return earliest;
}

/*
 * Each input is copied in file order. The inputs share only the stream of events with no cap, and
 * taking the earliest of those each time keeps that stream in time order too.
 */
static void copy_inputs(struct merger *merger, const struct shifted_log *inputs, size_t count)
{
    g_autofree struct cursor *cursors = g_new0(struct cursor, count);
    for (size_t i = 0; i < count; i++)
        cursors[i].input = &inputs[i];
    for (struct cursor *cursor; (cursor = earliest_waiting(cursors, count));) {
        if (cursor->rescan) {
            copy_shifted(merger, cursor->waiting, cursor->input->shifts);
        } else {
            add_missing_process(&merger->draft, cursor->input);
            cursor->rescan = rescan_new(cursor->input->log);
        }
        copy_until_global(merger, cursor);
        if (!cursor->waiting) {
            rescan_free(cursor->rescan);
            *cursor = (struct cursor){};
        }
    }
}

void merge_logs(struct log *const *logs, size_t count, bool aligns_clocks, struct output *out)
{
    g_autofree struct id_finder *finder = id_finder_new();
    g_autofree struct shifted_log *inputs = g_new0(struct shifted_log, count);
    for (size_t i = 0; i < count; i++)
        inputs[i] = (struct shifted_log){logs[i], survey_log(logs[i], finder)};
    shift_ids_apart(inputs, count);
    if (aligns_clocks)
        align_clocks(inputs, count);

    struct catalogue catalogue =
        catalogue_of_logs(logs, count, PROCESS_EVENTS, COUNT_OF(PROCESS_EVENTS));
    for (size_t i = 0; i < count; i++) {
        warn_of_padding(&catalogue, &inputs[i]);
        if (!inputs[i].survey.has_start_up)
            catalogue.gaps |= GAP_IN_LIVES;
    }
    struct merger merger = {draft_begin(out, catalogue), finder};
    copy_inputs(&merger, inputs, count);
    draft_end(&merger.draft);
}
