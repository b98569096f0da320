#include "viewer/event_list.h"

#include "render/event_text.h"
#include "select/pattern.h"
#include "support/text.h"
#include "viewer/old_labels.h"

#include <inttypes.h>

static constexpr size_t LONGEST_ROW_TEXT = 2000;

/* Events are in the order of their times, and then of their places in the log. */
struct position {
    uint64_t time_ns, offset;
};

static constexpr struct position AFTER_ALL = {UINT64_MAX, UINT64_MAX};

static bool is_before(const struct evl_event *event, struct position position)
{
    return event->time_ns != position.time_ns ? event->time_ns < position.time_ns
                                              : event->offset < position.offset;
}

static struct pass pass_from(struct reading *reading, size_t segment)
{
    struct evl_selection selection = evl_select_all();
    selection.from_ns = reading->trace->segments.items[segment].from_ns;
    reading->log.reads_little = true;
    struct pass pass = pass_begin(&reading->log, selection);
    reading->log.reads_little = false;
    return pass;
}

static uint64_t row_at(struct reading *reading, struct position position)
{
    size_t segment = segment_at(&reading->trace->segments, position.time_ns);
    uint64_t row = reading->trace->milestones[segment].events_before;
    struct pass pass = pass_from(reading, segment);
    for (const struct evl_event *event; (event = pass_next(&pass)) && is_before(event, position);)
        row++;
    pass_end(&pass);
    return row;
}

uint64_t row_at_time(struct reading *reading, uint64_t time_ns)
{
    return row_at(reading, (struct position){time_ns, 0});
}

static size_t segment_of_row(const struct trace *trace, uint64_t row)
{
    size_t segment = 0;
    while (segment + 1 < trace->segments.count &&
           trace->milestones[segment + 1].events_before <= row)
        segment++;
    return segment;
}

static struct position position_of(struct reading *reading, uint64_t row)
{
    size_t segment = segment_of_row(reading->trace, row);
    struct pass pass = pass_from(reading, segment);
    const struct evl_event *event = pass_next(&pass);
    for (uint64_t at = reading->trace->milestones[segment].events_before; event && at < row; at++)
        event = pass_next(&pass);
    struct position position = event ? (struct position){event->time_ns, event->offset} : AFTER_ALL;
    pass_end(&pass);
    return position;
}

static bool is_secret(const struct reading *reading, enum evl_id id)
{
    return id == EVL_PROGRAM_ENV && !reading->trace->options.includes_environment;
}

struct labelling {
    const struct model *model;
    struct old_labels *old;
};

static struct evl_bytes label_of(void *state, uint32_t id)
{
    const struct labelling *labelling = state;
    const struct thread *thread = model_thread(labelling->model, id);
    if (thread && thread->label.data)
        return thread->label;
    return old_label_of(labelling->old, id);
}

static void put_row(struct output *out, const struct reading *reading,
                    const struct event_printer *printer, const struct evl_event *event)
{
    const struct evl_schema *schema = evl_schema_of(event->id);
    put_format(out, "[%" PRIu64 ",", event->time_ns);
    if (event->cap == EVL_NO_CAP)
        put_string(out, "null");
    else
        put_decimal(out, event->cap);
    put_format(out, ",\"%s\",", schema ? schema->name : "unknown");

    struct output text = output_to_memory();
    if (is_secret(reading, event->id))
        put_string(&text, "The environment is left out. --include-env shows it.");
    else
        put_event_text(printer, &text, event);
    if (output_bytes(&text).size > LONGEST_ROW_TEXT) {
        text.at = text.start + LONGEST_ROW_TEXT;
        put_string(&text, "…");
    }
    put_json_string(out, output_bytes(&text));
    output_close(&text);
    put_char(out, ']');
}

void put_event_rows(struct output *out, struct reading *reading, uint64_t first, size_t count)
{
    const struct trace *trace = reading->trace;
    size_t segment = segment_of_row(trace, first);
    const struct milestone *milestone = &trace->milestones[segment];
    struct model *model = log_new_model(&reading->log, ALL_TIME);
    if (milestone->checkpoint)
        model_resume(model, milestone->checkpoint);
    struct labelling labelling = {model, old_labels_new(reading, segment)};
    struct event_printer *printer = event_printer_new(
        (struct event_style){.for_terminal = true, .label_of = label_of, .labels = &labelling});

    put_format(out, "{\"first\":%" PRIu64 ",\"rows\":[", first);
    struct pass pass = pass_from(reading, segment);
    const struct evl_event *event;
    for (uint64_t row = milestone->events_before;
         row < add_capped(first, count) && (event = pass_next(&pass)); row++) {
        if (row > first)
            put_char(out, ',');
        if (row >= first)
            put_row(out, reading, printer, event);
        model_feed(model, event, 1);
    }
    put_string(out, "]}");
    pass_end(&pass);
    event_printer_free(printer);
    old_labels_free(labelling.old);
    model_free(model);
}

struct search {
    struct reading *reading;
    struct pattern *pattern;
    struct evl_id_set by_type, candidates;
};

static bool has_text(const struct evl_schema *schema)
{
    for (size_t i = 0; i < schema->field_count; i++) {
        if (evl_field_is_bytes(schema->fields[i].type))
            return true;
    }
    return false;
}

static struct search search_for(struct reading *reading, const char *text)
{
    g_autofree char *escaped = g_regex_escape_string(text, -1);
    g_autofree char *expression = g_strconcat("(?i)", escaped, nullptr);
    struct search search = {reading, pattern_new(expression)};
    for (unsigned id = 0; id < EVL_UNKNOWN; id++) {
        const struct evl_schema *schema = evl_schema_of(id);
        if (!schema || is_secret(reading, schema->id))
            continue;
        /* A part of a type's name would drown the text: "request" is in request_par_gc. */
        g_autofree char *spaced = g_strdelimit(g_strdup(schema->name), "_", ' ');
        bool is_named =
            g_ascii_strcasecmp(text, schema->name) == 0 || g_ascii_strcasecmp(text, spaced) == 0;
        if (is_named)
            evl_id_set_add(&search.by_type, schema->id);
        if (is_named || has_text(schema))
            evl_id_set_add(&search.candidates, schema->id);
    }
    return search;
}

static bool matches(const struct search *search, const struct evl_event *event)
{
    if (evl_id_set_has(&search->by_type, event->id))
        return true;
    struct evl_value values[EVL_MAX_FIELDS];
    size_t count = evl_event_values(event, values);
    for (size_t i = 0; i < count; i++) {
        if (values[i].bytes.size > 0 && pattern_matches(search->pattern, values[i].bytes))
            return true;
    }
    return false;
}

/* The first or the last match from `from` up to `to`; AFTER_ALL if there is none. */
static struct position find_between(const struct search *search, struct position from,
                                    struct position to, bool wants_last)
{
    struct position found = AFTER_ALL;
    struct pass pass =
        pass_begin(&search->reading->log,
                   (struct evl_selection){from.time_ns, to.time_ns, search->candidates});
    for (const struct evl_event *event; (event = pass_next(&pass)) && is_before(event, to);) {
        if (is_before(event, from) || !matches(search, event))
            continue;
        found = (struct position){event->time_ns, event->offset};
        if (!wants_last)
            break;
    }
    pass_end(&pass);
    return found;
}

/* Passes only go forward, so this tries stretches that begin ever further back. */
static struct position find_before(const struct search *search, struct position end)
{
    const struct segments *segments = &search->reading->trace->segments;
    size_t segment = segment_at(segments, end.time_ns);
    for (size_t stride = 1;; stride *= 2) {
        struct position start = {segments->items[segment].from_ns, 0};
        struct position found = find_between(search, start, end, true);
        if (found.offset != AFTER_ALL.offset || segment == 0)
            return found;
        end = start;
        segment = sub_capped(segment, stride);
    }
}

struct found_event search_events(struct reading *reading, const char *text, uint64_t row,
                                 bool is_backward)
{
    struct search search = search_for(reading, text);
    struct position start = position_of(reading, row);
    struct position found =
        is_backward ? find_before(&search, start) : find_between(&search, start, AFTER_ALL, false);
    pattern_free(search.pattern);
    if (found.offset == AFTER_ALL.offset)
        return (struct found_event){};
    return (struct found_event){true, row_at(reading, found), found.time_ns};
}
