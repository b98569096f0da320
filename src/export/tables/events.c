/* The raw events. Nothing here names an event: the columns and the rows follow from the schema. */
#include "export/tables/events.h"

#include "export/scan.h"
#include "render/event_forms.h"
#include "support/text.h"

#include <inttypes.h>

/* A stop status has a second column, for its name. */
enum { MOST_DATA = FIRST_FIELD_COLUMN + (2 * EVL_MAX_FIELDS) };

/* The columns that one type of event has. */
struct shape {
    struct evl_bytes name;
    const struct evl_field_schema *fields;
    uint8_t columns[MOST_DATA];
    size_t column_count;
};

/* All that is known of an event that is not in the schema. */
static const struct evl_field_schema UNKNOWN_FIELDS[] = {{"wire_id", EVL_FIELD_U16},
                                                         {"data", EVL_FIELD_BINARY}};

static struct attribute attributes[MOST_ATTRIBUTES] = {
    LOG_ATTRIBUTE,
    [EVENT_TIME_COLUMN] = {"time_ns", TYPE_INTEGER, "When it happened, on the log's clock"},
    [EVENT_CAP_COLUMN] = {"cap", TYPE_INTEGER, "The cap that logged it, if any", true},
    [EVENT_TYPE_COLUMN] = {"type", TYPE_TEXT, "Such as stop_thread; it has the fields below", true},
};
static struct shape shapes[EVL_ID_COUNT];

struct events {
    struct filter filter;
    struct filtered_pass pass;
    struct event_printer *printer; /* null unless there is a pattern */
    struct datum data[MOST_DATA];
    struct output texts[EVL_MAX_FIELDS]; /* of the fields that are not given as the log has them */
};

static bool is_address(enum evl_field_type type)
{
    return type == EVL_FIELD_ADDRESS || type == EVL_FIELD_TASK;
}

static void put_list(struct output *out, enum evl_field_type type, struct evl_bytes list)
{
    put_char(out, '[');
    for (size_t i = 0; type == EVL_FIELD_STACK && i < evl_stack_depth(list); i++) {
        if (i > 0)
            put_char(out, ',');
        put_decimal(out, evl_stack_at(list, i));
    }
    struct evl_bytes string;
    for (size_t i = 0; type == EVL_FIELD_STRINGS && evl_next_string(&list, &string); i++) {
        if (i > 0)
            put_char(out, ',');
        put_json_string(out, string);
    }
    put_char(out, ']');
}

struct datum field_datum(enum evl_field_type type, const struct evl_value *value,
                         struct output *text)
{
    bool is_list = type == EVL_FIELD_STACK || type == EVL_FIELD_STRINGS;
    if (!is_list && !is_address(type) && type != EVL_FIELD_BINARY)
        return evl_field_is_bytes(type) ? (struct datum){DATUM_TEXT, .text = value->bytes}
                                        : number_datum(value->number);
    if (!text->start)
        *text = output_to_memory();
    text->at = text->start;
    if (is_list)
        put_list(text, type, value->bytes);
    else if (is_address(type))
        put_format(text, "0x%" PRIx64, value->number);
    else
        put_hex(text, value->bytes);
    return (struct datum){is_list ? DATUM_LIST : DATUM_WORD, .text = output_bytes(text)};
}

static size_t values_of(const struct evl_event *event, struct evl_value values[EVL_MAX_FIELDS])
{
    if (LIKELY(event->id != EVL_UNKNOWN))
        return evl_event_values(event, values);
    values[0] = (struct evl_value){.number = event->type->wire_id};
    values[1] = (struct evl_value){.bytes = {event->payload, event->size}};
    return COUNT_OF(UNKNOWN_FIELDS);
}

[[gnu::flatten]] static const struct row *next(struct scan *scan)
{
    struct events *events = scan->state;
    const struct evl_event *event = filtered_pass_next(&events->pass);
    if (!event)
        return nullptr;
    const struct shape *shape = &shapes[event->id];
    struct datum *datum = &events->data[EVENT_TIME_COLUMN];
    *datum++ = number_datum(event->time_ns);
    *datum++ = number_if(event->cap != EVL_NO_CAP, event->cap);
    *datum++ = word_datum(shape->name);

    struct evl_value values[EVL_MAX_FIELDS];
    size_t count = input_withholds(scan->input, event->id) ? 0 : values_of(event, values);
    for (size_t i = 0; i < count; i++) {
        *datum++ = field_datum(shape->fields[i].type, &values[i], &events->texts[i]);
        if (shape->fields[i].type == EVL_FIELD_STATUS)
            *datum++ = word_datum(bytes_of(status_names((uint16_t)values[i].number).constructor));
    }
    scan->row =
        (struct row){events->data, (size_t)(datum - events->data), shape->columns, event->offset};
    return &scan->row;
}

static void begin(struct scan *scan)
{
    struct events *events = g_new0(struct events, 1);
    struct filter *filter = &events->filter;
    *filter = scan->input->filter;
    filter->range.from_ns = max_u64(filter->range.from_ns, scan->wanted.from_ns);
    filter->range.to_ns = min_u64(filter->range.to_ns, add_capped(scan->wanted.to_ns, 1));
    for (size_t i = 0; i < COUNT_OF(filter->ids.words); i++)
        filter->ids.words[i] &= scan->wanted.ids.words[i];
    events->printer = filter->pattern ? event_printer_new((struct event_style){}) : nullptr;
    events->pass = filtered_pass_begin(scan->input->log, filter, events->printer, nullptr, false);
    events->data[LOG_COLUMN] = scan->log_name;
    scan->state = events;
}

static void end(struct scan *scan)
{
    struct events *events = scan->state;
    filtered_pass_end(&events->pass);
    g_clear_pointer(&events->printer, event_printer_free);
    for (size_t i = 0; i < EVL_MAX_FIELDS; i++)
        g_free(events->texts[i].start);
    g_free(events);
}

static struct relation relation = {
    .name = "events",
    .purpose = "The raw events in time order, with a column for each name of a field",
    .attributes = attributes,
    .attribute_count = FIRST_FIELD_COLUMN,
    .begin = begin,
    .next = next,
    .end = end,
};

/* A field such as `cap` would clash with the event's own column, and becomes `field_cap`. */
static void add_column(struct shape *shape, struct attribute attribute)
{
    int column = relation_column(&relation, attribute.name);
    if (column != NO_COLUMN && column < FIRST_FIELD_COLUMN) {
        g_autofree char *name = g_strconcat("field_", attribute.name, nullptr);
        attribute.name = g_intern_string(name);
        column = relation_column(&relation, name);
    }
    if (column == NO_COLUMN) {
        g_assert(relation.attribute_count < MOST_ATTRIBUTES);
        column = (int)relation.attribute_count++;
        attributes[column] = attribute;
    }
    if (attributes[column].type != attribute.type)
        attributes[column].type = TYPE_MIXED;
    attributes[column].has_few_values &= attribute.has_few_values;
    shape->columns[shape->column_count++] = (uint8_t)column;
}

static void add_shape(unsigned id, const struct evl_field_schema *fields, size_t count)
{
    struct shape *shape = &shapes[id];
    *shape = (struct shape){.name = bytes_of(event_type_name(id)), .fields = fields};
    for (size_t column = 0; column < FIRST_FIELD_COLUMN; column++)
        shape->columns[shape->column_count++] = (uint8_t)column;
    for (const struct evl_field_schema *field = fields; field < fields + count; field++) {
        bool is_text = evl_field_is_bytes(field->type) || is_address(field->type);
        bool is_narrow = !is_text && evl_least_size(field->type) <= sizeof(uint16_t);
        add_column(shape, (struct attribute){field->name, is_text ? TYPE_TEXT : TYPE_INTEGER,
                                             .has_few_values = is_narrow});
        if (field->type == EVL_FIELD_STATUS)
            add_column(shape, (struct attribute){"status_name", TYPE_TEXT, .has_few_values = true});
    }
}

const char *event_type_name(unsigned id)
{
    if (id == EVL_UNKNOWN)
        return "unknown";
    return evl_schema_of(id) ? evl_schema_of(id)->name : nullptr;
}

const struct relation *events_relation(void)
{
    if (relation.attribute_count > FIRST_FIELD_COLUMN)
        return &relation;
    for (unsigned id = 0; id < EVL_ID_COUNT; id++) {
        const struct evl_schema *schema = evl_schema_of(id);
        if (schema)
            add_shape(id, schema->fields, schema->field_count);
    }
    add_shape(EVL_UNKNOWN, UNKNOWN_FIELDS, COUNT_OF(UNKNOWN_FIELDS));
    return &relation;
}

bool event_has_column(unsigned id, size_t column)
{
    return memchr(shapes[id].columns, (int)column, shapes[id].column_count) != nullptr;
}
