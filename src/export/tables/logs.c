/* A row for each log, which says what ran and when. */
#include "export/scan.h"
#include "export/tables/events.h"
#include "model/wall_clock.h"

static const struct attribute LOG_ATTRIBUTES[] = {
    LOG_ATTRIBUTE,
    INTERVAL_ATTRIBUTES,
    {"program", TYPE_TEXT},
    {"arguments", TYPE_TEXT, "A JSON array"},
    {"runtime", TYPE_TEXT, "Such as GHC-9.12.2 rts_thr"},
    {"caps", TYPE_INTEGER},
    {"events", TYPE_INTEGER, "In the whole log"},
    {"complete", TYPE_BOOLEAN, "It was read to its end marker, without a problem"},
    {"epoch_ns", TYPE_INTEGER, "Add it to a time_ns for nanoseconds since 1970"},
};

/* The state is the epoch, or 0 until it is known. */
static void on_wall_clock(void *state, const struct evl_event *event)
{
    uint64_t *epoch_ns = ((struct scan *)state)->state;
    if (*epoch_ns == 0 && is_sensible_date(epoch_of(event)))
        *epoch_ns = (uint64_t)epoch_of(event);
}

static void on_finish(void *state)
{
    static const struct process unknown = {};
    struct scan *scan = state;
    const struct model *model = scan->model;
    const struct evl_health *health = &scan->input->log->scanner.health;
    const struct process *process =
        model->processes->len > 0 ? model->processes->pdata[0] : &unknown;
    struct evl_value rest = {.bytes = process->arguments};
    struct evl_bytes program = {};
    evl_next_string(&rest.bytes, &program);
    struct output text = {};
    struct datum arguments = scan_keep(scan, field_datum(EVL_FIELD_STRINGS, &rest, &text).text);
    arguments.kind = program.data ? DATUM_LIST : DATUM_NULL;
    g_free(text.start);

    struct range span = model_span(model);
    uint64_t epoch_ns = *(uint64_t *)scan->state;
    ADD_ROW(scan, INTERVAL_DATA(span), text_datum(program), arguments, text_datum(process->runtime),
            number_if(model->caps->len > 0, model->caps->len), number_datum(health->events),
            flag_datum(model->outline.is_complete), number_if(epoch_ns > 0, epoch_ns));
}

static void begin(struct scan *scan)
{
    static const enum evl_id ids[] = {EVL_WALL_CLOCK_TIME};
    static const struct observer observer = {
        .event = on_wall_clock,
        .event_ids = ids,
        .event_id_count = COUNT_OF(ids),
        .finish = on_finish,
    };
    scan->state = g_new0(uint64_t, 1);
    struct evl_selection needed = {.to_ns = UINT64_MAX};
    for (enum evl_id id = 0; id < EVL_ID_COUNT; id++) {
        const struct evl_schema *schema = evl_schema_of(id);
        if (schema &&
            (schema->event_class == EVL_CLASS_PROCESS || schema->event_class == EVL_CLASS_CAPS))
            evl_id_set_add(&needed.ids, id);
    }
    scan_feed_model_on(scan, &observer, needed)->reads_to_end = true;
}

static void end(struct scan *scan)
{
    g_free(scan->state);
}

const struct relation LOGS_RELATION = {
    .name = "logs",
    .purpose = "Each log",
    ATTRIBUTES(LOG_ATTRIBUTES),
    .begin = begin,
    .end = end,
};
