/*
 * A schema's text is compiled into pieces: a literal, and then a field or the end. {field} is a
 * decimal number or a string; {field:form} names a function in event_forms.c.
 */
#include "render/event_text.h"

#include "render/event_forms.h"

/* Literals are copied whole, padding and all, which is quicker than copying their own length. */
enum {
    LITERAL_ROOM = 48,
    PIECE_ROOM = LITERAL_ROOM + DECIMAL_ROOM,
    PREFIX_ROOM = 3 * DECIMAL_ROOM
};

struct piece {
    char literal[LITERAL_ROOM];
    uint8_t literal_size;
    enum : uint8_t { THEN_END, THEN_DECIMAL, THEN_FORM } then;
    uint8_t field;
    form_function *form;
};

struct event_printer {
    struct event_style style;
    struct piece *pieces[EVL_ID_COUNT]; /* null for an event with no text */
};

static void compile_field(struct piece *piece, const struct evl_schema *schema,
                          const struct event_style *style, struct evl_bytes inside)
{
    const uint8_t *colon = memchr(inside.data, ':', inside.size);
    struct evl_bytes name = {inside.data, colon ? (size_t)(colon - inside.data) : inside.size};
    int field = evl_schema_field_index(schema, name);
    g_assert(field >= 0);
    piece->field = (uint8_t)field;
    piece->then = THEN_FORM;

    enum evl_field_type type = schema->fields[field].type;
    if (colon)
        piece->form = form_named(bytes_after(inside, name.size + 1));
    else if (evl_field_is_bytes(type))
        piece->form = form_named(bytes_of("text"));
    else if (type == EVL_FIELD_THREAD && style->label_of)
        piece->form = form_named(bytes_of("thread"));
    else
        piece->then = THEN_DECIMAL;
    g_assert(piece->form || piece->then == THEN_DECIMAL);
}

static struct piece *compile(const struct evl_schema *schema, const struct event_style *style)
{
    struct piece *pieces = g_new0(struct piece, schema->field_count + 1);
    const char *text = schema->text;
    for (struct piece *piece = pieces;; piece++) {
        size_t size = strcspn(text, "{");
        g_assert(size <= LITERAL_ROOM && piece <= pieces + schema->field_count);
        memcpy(piece->literal, text, size);
        piece->literal_size = (uint8_t)size;
        if (text[size] == '\0')
            return pieces;
        struct evl_bytes inside = {(const uint8_t *)text + size + 1, strcspn(text + size + 1, "}")};
        compile_field(piece, schema, style, inside);
        text += size + inside.size + strlen("{}");
    }
}

struct event_printer *event_printer_new(struct event_style style)
{
    struct event_printer *printer = g_new0(struct event_printer, 1);
    printer->style = style;
    for (unsigned id = 0; id < EVL_ID_COUNT; id++) {
        const struct evl_schema *schema = evl_schema_of(id);
        if (schema && schema->text[0] != '\0')
            printer->pieces[id] = compile(schema, &style);
    }
    return printer;
}

void event_printer_free(struct event_printer *printer)
{
    for (size_t id = 0; id < EVL_ID_COUNT; id++)
        g_free(printer->pieces[id]);
    g_free(printer);
}

static void put_unknown(const struct event_printer *printer, struct output *out,
                        const struct evl_event *event)
{
    if (printer->style.unknown_by_id)
        put_format(out, "Unknown Event (ref: %u)", event->type->wire_id);
    else
        put_event_string(out, &printer->style, event->type->description);
}

void put_event_text(const struct event_printer *printer, struct output *out,
                    const struct evl_event *event)
{
    const struct piece *piece = printer->pieces[event->id];
    if (UNLIKELY(!piece)) {
        put_unknown(printer, out, event);
        return;
    }
    struct evl_value values[EVL_MAX_FIELDS];
    size_t present = piece->then != THEN_END ? evl_event_values(event, values) : 0;
    for (;; piece++) {
        char *at = output_room(out, PIECE_ROOM);
        memcpy(at, piece->literal, LITERAL_ROOM);
        at += piece->literal_size;
        if (piece->then == THEN_DECIMAL) {
            out->at = write_decimal(at, values[piece->field].number);
            continue;
        }
        out->at = at;
        if (piece->then == THEN_END)
            return;
        piece->form(out, &(struct form_input){&printer->style, &values[piece->field],
                                              sub_capped(present, piece->field)});
    }
}

static char *write_right_aligned(char *at, uint64_t number, char padding, const char *suffix)
{
    if (number < 100)
        *at++ = padding;
    if (number < 10)
        *at++ = padding;
    return stpcpy(write_decimal(at, number), suffix);
}

static char *write_pretty_time(char *at, uint64_t time_ns)
{
    at = write_right_aligned(at, time_ns / NS_PER_S, ' ', "s ");
    at = write_right_aligned(at, time_ns % NS_PER_S / NS_PER_MS, ' ', "ms ");
    at = write_right_aligned(at, time_ns % NS_PER_MS / NS_PER_US, ' ', ".");
    /* ghc-events drops the leading zeros here, which makes 3.004 read as 3.4. */
    if (time_ns % NS_PER_US == 0)
        return stpcpy(at, "0   us");
    return write_right_aligned(at, time_ns % NS_PER_US, '0', " us");
}

void put_event_line(const struct event_printer *printer, struct output *out,
                    const struct evl_event *event)
{
    char *at = output_room(out, PREFIX_ROOM);
    at = printer->style.pretty_time ? write_pretty_time(at, event->time_ns)
                                    : write_decimal(at, event->time_ns);
    if (event->cap != EVL_NO_CAP) {
        at = copy_and_advance(at, ": cap ", strlen(": cap "));
        if (LIKELY(event->cap < 10))
            *at++ = (char)('0' + event->cap);
        else
            at = write_decimal(at, event->cap);
    }
    out->at = copy_and_advance(at, ": ", strlen(": "));
    put_event_text(printer, out, event);
    put_char(out, '\n');
}

void put_type_line(const struct event_printer *printer, struct output *out,
                   const struct evl_type *type)
{
    put_format(out, "%u: ", type->wire_id);
    put_event_string(out, &printer->style, type->description);
    if (type->declared_size == EVL_VARIABLE_SIZE)
        put_string(out, " (size variable)\n");
    else
        put_format(out, " (size %u)\n", type->declared_size);
}
