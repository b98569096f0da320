/*
 * The format has processes with threads in them, which a viewer shows as groups of tracks. Records
 * may come in any order, so each is written when the model tells of it.
 */
#include "export/chrome.h"

#include "export/row_writer.h"
#include "export/state_names.h"
#include "model/spans.h"
#include "support/text.h"

enum group : uint8_t { CAPS = 1, COLLECTOR, SPANS, THREADS };

struct track {
    enum group group;
    uint64_t id; /* never 0, which viewers take for the kernel's idle task */
};

struct trace {
    struct output *out;
    const struct input *input;
    const struct filter *filter;
    const struct model *model;
    size_t slot; /* a bool: the thread has a track */
    struct event_printer *printer;
    struct output text;
    uint64_t next_id;
    uint64_t allocated_bytes;
};

static struct track cap_track(uint16_t cap)
{
    return (struct track){CAPS, cap + 1U};
}

static struct track collection_track(const struct process *process)
{
    return (struct track){COLLECTOR, process->index + 2};
}

static constexpr struct track SYNC_TRACK = {COLLECTOR, 1};

#define WRITE_LITERAL(at, literal) ((char *)copy_and_advance(at, literal, sizeof(literal) - 1))

/* Times are in microseconds. This leaves the record open for more members. */
static inline void begin_record(struct output *out, char phase, struct track track,
                                uint64_t time_ns)
{
    char *at = WRITE_LITERAL(output_room(out, 4 * (size_t)DECIMAL_ROOM), ",\n{\"ph\":\"");
    *at++ = phase;
    at = WRITE_LITERAL(at, "\",\"pid\":");
    *at++ = (char)('0' + track.group);
    at = write_decimal(WRITE_LITERAL(at, ",\"tid\":"), track.id);
    at = write_decimal(WRITE_LITERAL(at, ",\"ts\":"), time_ns / NS_PER_US);
    *at++ = '.';
    out->at = write_digits(at, time_ns % NS_PER_US, 3);
}

/*
 * This stops where the slice's name goes. A reader that adds the start and the length as doubles
 * could find that a slice overlaps the next, so each is a tenth of a nanosecond short.
 */
static inline void begin_slice(struct output *out, struct track track, struct range range)
{
    begin_record(out, 'X', track, range.from_ns);
    uint64_t ns = sub_capped(range_length(range), 1);
    char *at = WRITE_LITERAL(output_room(out, 2 * (size_t)DECIMAL_ROOM), ",\"dur\":");
    at = write_decimal(at, ns / NS_PER_US);
    *at++ = '.';
    out->at = WRITE_LITERAL(write_digits(at, ns % NS_PER_US, 3), "9,\"name\":");
}

static inline void put_state_slice(struct output *out, struct track track, struct range range,
                                   struct evl_bytes state)
{
    begin_slice(out, track, range);
    put_char(out, '"');
    put_bytes(out, state);
    put_string(out, "\"}");
}

static void put_thread_name(struct output *out, const struct thread *thread)
{
    if (thread->label.size > 0) {
        put_json_string(out, thread->label);
    } else {
        put_string(out, "\"thread ");
        put_decimal(out, thread->id);
        put_char(out, '"');
    }
}

/* This stops where the name goes, inside two objects. */
static void begin_naming(struct output *out, struct track track)
{
    begin_record(out, 'M', track, 0);
    put_string(out, ",\"name\":\"thread_name\",\"args\":{\"name\":");
}

static bool shows_thread(const struct trace *trace, const struct thread *thread)
{
    return filter_has_thread(trace->filter, thread->id) &&
           filter_has_cap(trace->filter, thread->cap->number);
}

/* An arrow from the waker's present slice to the next slice of the thread that it woke. */
static void put_wakeup(struct trace *trace, const struct thread *waker, const struct thread *woken)
{
    uint64_t id = trace->next_id++;
    for (int end = 0; end < 2; end++) {
        struct track track = {THREADS, end ? woken->id : waker->id};
        begin_record(trace->out, end ? 'f' : 's', track, trace->model->now_ns);
        put_string(trace->out, ",\"cat\":\"wakeup\",\"name\":\"wakeup\",\"id\":");
        put_decimal(trace->out, id);
        put_char(trace->out, '}');
    }
}

static void on_thread_change(void *state, const struct thread_change *change)
{
    struct trace *trace = state;
    struct output *out = trace->out;
    struct thread *thread = change->thread;
    if (!shows_thread(trace, thread))
        return;
    if (change->waker && model_in_range(trace->model) && shows_thread(trace, change->waker))
        put_wakeup(trace, change->waker, thread);
    if (range_length(change->range) == 0)
        return;
    *(bool *)thread_slot(thread, trace->slot) = true;
    put_state_slice(out, (struct track){THREADS, thread->id}, change->range,
                    thread_state_name(thread->state));
    if (thread->state != THREAD_RUNNING)
        return;
    begin_slice(out, cap_track(thread->cap->number), change->range);
    put_thread_name(out, thread);
    put_string(out, ",\"args\":{\"thread\":");
    put_decimal(out, thread->id);
    put_string(out, "}}");
}

static void on_thread_gone(void *state, struct thread *thread)
{
    const struct trace *trace = state;
    if (!*(bool *)thread_slot(thread, trace->slot))
        return;
    begin_naming(trace->out, (struct track){THREADS, thread->id});
    put_thread_name(trace->out, thread);
    put_string(trace->out, "}}");
}

/* A running cap shows its thread, and an idle one nothing. */
static void on_cap_interval(void *state, const struct cap_interval *interval)
{
    const struct trace *trace = state;
    uint16_t cap = interval->cap->number;
    if (interval->state != CAP_RUNNING && interval->state != CAP_IDLE &&
        filter_has_cap(trace->filter, cap))
        put_state_slice(trace->out, cap_track(cap), interval->range,
                        cap_state_name(interval->state));
}

static void on_collection(void *state, const struct collection *collection)
{
    struct output *out = ((struct trace *)state)->out;
    begin_slice(out, collection_track(collection->leader->process),
                (struct range){collection->request_ns, collection->end_ns});
    put_string(out, "\"GC");
    if (collection->has_stats) {
        put_string(out, " gen ");
        put_decimal(out, collection->stats.gen);
    }
    put_string(out, "\",\"args\":{\"cap\":");
    put_decimal(out, collection->leader->number);
    put_string(out, ",\"wait_ns\":");
    put_json_integer(out, collection->start_ns - collection->request_ns);
    if (collection->has_stats) {
        put_string(out, ",\"copied_bytes\":");
        put_json_integer(out, collection->stats.copied);
    }
    put_string(out, "}}");
}

static void on_sync_pause(void *state, struct range pause)
{
    put_state_slice(((struct trace *)state)->out, SYNC_TRACK, pause, bytes_of("sync"));
}

/* `number` tells apart counters of one name; 0 is left out. */
static void put_counter(const struct trace *trace, struct evl_bytes name, uint64_t number,
                        const char *unit, uint64_t value)
{
    struct output *out = trace->out;
    begin_record(out, 'C', (struct track){COLLECTOR, 1}, trace->model->now_ns);
    put_string(out, ",\"name\":\"");
    put_bytes(out, name);
    if (number > 0) {
        put_char(out, ' ');
        put_decimal(out, number - 1);
    }
    put_string(out, "\",\"args\":{\"");
    put_string(out, unit);
    put_string(out, "\":");
    put_decimal(out, value);
    put_string(out, "}}");
}

static void on_heap_sample(void *state, const struct heap_sample *sample)
{
    struct trace *trace = state;
    uint64_t bytes = sample->bytes;
    size_t process = sample->cap->process->index;
    bool is_one_of_many = trace->model->processes->len > 1;
    if (sample->kind == HEAP_ALLOCATED) {
        bytes = trace->allocated_bytes = add_capped(trace->allocated_bytes, bytes);
        is_one_of_many = false;
    }
    put_counter(trace, heap_sample_name(sample), is_one_of_many ? process + 1 : 0, "bytes", bytes);
}

static void on_spark_sample(void *state, const struct spark_sample *sample)
{
    struct trace *trace = state;
    const struct cap *cap = sample->cap;
    /* Most programs make no sparks, and should not get a flat line for each cap. */
    bool has_sparked = cap->sparks.created > 0 || sample->change.created > 0;
    if (has_sparked && filter_has_cap(trace->filter, cap->number))
        put_counter(trace, bytes_of("spark pool of cap"), cap->number + 1U, "sparks",
                    sample->change.remaining);
}

/* Spans overlap freely, which only asynchronous slices may do. */
static void on_span(void *state, const struct span *span)
{
    struct trace *trace = state;
    struct output *out = trace->out;
    if (!filter_has_thread(trace->filter, span->thread))
        return;
    uint64_t id = trace->next_id++;
    for (int end = 0; end < 2; end++) {
        begin_record(out, end ? 'e' : 'b', (struct track){SPANS, 1},
                     end ? span->range.to_ns : span->range.from_ns);
        put_string(out, ",\"cat\":\"span\",\"id\":");
        put_decimal(out, id);
        put_string(out, ",\"name\":");
        put_json_string(out, *(struct evl_bytes *)span->name);
        if (!end && span->thread != 0) {
            put_string(out, ",\"args\":{\"thread\":");
            put_decimal(out, span->thread);
            put_char(out, '}');
        }
        put_string(out, end && !span->is_finished ? ",\"args\":{\"unfinished\":true}}" : "}");
    }
}

static bool shows_event(const struct trace *trace, const struct evl_event *event)
{
    const struct filter *filter = trace->filter;
    uint32_t thread;
    if (!model_in_range(trace->model) || !filter_has_cap(filter, event->cap) ||
        input_withholds(trace->input, event->id))
        return false;
    if (filter->threads &&
        !(model_subject(trace->model, event, &thread) && filter_has_thread(filter, thread)))
        return false;
    if (filter->names_types || event->id != EVL_USER_MSG)
        return true;
    struct span_message message;
    read_span_message(event, &trace->input->prefixes, &message);
    return message.kind == SPAN_NONE;
}

/* An event is an instant on its cap. A marker, or an event with no cap, crosses all the tracks. */
static void on_event(void *state, const struct evl_event *event)
{
    struct trace *trace = state;
    if (!shows_event(trace, event))
        return;
    trace->text.at = trace->text.start;
    put_event_text(trace->printer, &trace->text, event);
    struct evl_bytes text = output_bytes(&trace->text);
    if (trace->filter->pattern && !pattern_matches(trace->filter->pattern, text))
        return;
    bool is_global = event->cap == EVL_NO_CAP || event->id == EVL_USER_MARKER;
    begin_record(trace->out, 'i', cap_track(is_global ? 0 : event->cap), event->time_ns);
    put_string(trace->out, is_global ? ",\"s\":\"g\",\"name\":" : ",\"s\":\"t\",\"name\":");
    put_json_string(trace->out, text);
    put_char(trace->out, '}');
}

/* Without --type, the instants are what the program itself said. */
static size_t list_instants(const struct filter *filter, enum evl_id ids[EVL_ID_COUNT])
{
    size_t count = 0;
    for (enum evl_id id = 0; id < EVL_ID_COUNT; id++) {
        bool is_usual = id == EVL_USER_MSG || id == EVL_USER_MARKER || id == EVL_LOG_MSG;
        if (filter->names_types ? evl_id_set_has(&filter->ids, id) : is_usual)
            ids[count++] = id;
    }
    return count;
}

static void put_groups(struct output *out)
{
    static const char *const names[] = {
        [CAPS] = "Caps", [COLLECTOR] = "Collector", [SPANS] = "Spans", [THREADS] = "Threads"};
    for (unsigned group = CAPS; group <= THREADS; group++)
        put_format(out,
                   "%s\n{\"ph\":\"M\",\"pid\":%u,\"name\":\"process_name\","
                   "\"args\":{\"name\":\"%s\"}}",
                   group > CAPS ? "," : "", group, names[group]);
}

static void put_track_names(const struct trace *trace)
{
    struct output *out = trace->out;
    const struct model *model = trace->model;
    for (guint i = 0; i < model->caps->len; i++) {
        const struct cap *cap = model->caps->pdata[i];
        if (!filter_has_cap(trace->filter, cap->number))
            continue;
        begin_naming(out, cap_track(cap->number));
        put_format(out, "\"cap %u\"}}", cap->number);
    }
    for (guint i = 0; i < model->processes->len; i++) {
        begin_naming(out, collection_track(model->processes->pdata[i]));
        put_string(out, "\"collections\"}}");
    }
    if (model_has(model, EVL_CONC_SYNC_BEGIN)) {
        begin_naming(out, SYNC_TRACK);
        put_string(out, "\"non-moving syncs\"}}");
    }
}

void write_chrome_trace(struct output *out, const struct input *input)
{
    enum evl_id instants[EVL_ID_COUNT];
    struct observer observer = {
        .cap_interval = on_cap_interval,
        .thread_change = on_thread_change,
        .thread_gone = on_thread_gone,
        .collection = on_collection,
        .sync_pause = on_sync_pause,
        .heap_sample = on_heap_sample,
        .spark_sample = on_spark_sample,
        .event = on_event,
        .event_ids = instants,
        .event_id_count = list_instants(&input->filter, instants),
    };
    struct model *model = log_new_model(input->log, input->filter.range);
    struct trace trace = {
        .out = out,
        .input = input,
        .filter = &input->filter,
        .model = model,
        .slot = model_add_thread_slot(model, sizeof(bool)),
        .printer = event_printer_new((struct event_style){}),
        .text = output_to_memory(),
        .next_id = 1,
    };
    model_observe(model, &observer, &trace);
    struct named_table names = named_table_new(sizeof(struct evl_bytes), nullptr);
    struct spans *spans =
        spans_new(model, input->prefixes, (struct span_observer){&names, on_span, &trace});

    put_string(out, "{\"displayTimeUnit\":\"ns\",\"traceEvents\":[");
    put_groups(out);
    log_run_model(input->log, model);
    put_track_names(&trace);
    put_string(out, "\n]}\n");

    spans_free(spans);
    named_table_free(&names);
    output_close(&trace.text);
    event_printer_free(trace.printer);
    model_free(model);
}
