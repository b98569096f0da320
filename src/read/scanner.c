#include "read/scanner.h"

#include <inttypes.h>

/* Small enough to stay in the processor's cache between the read and the framing. */
static constexpr size_t FIRST_WINDOW_SIZE = 128 * KIB;

/* Before a new header or a run of zeros, this few skipped bytes are an unfinished event. */
static constexpr uint64_t UNFINISHED_EVENT_SIZE = 256;

void evl_scanner_init(struct evl_scanner *scanner, struct evl_source *source)
{
    *scanner = (struct evl_scanner){.source = source};
    evl_place_leave_block(&scanner->place);
}

void evl_scanner_free(struct evl_scanner *scanner)
{
    for (size_t i = 0; i < scanner->header_count; i++)
        evl_header_free(scanner->headers[i]);
    free((void *)scanner->types);
    free(scanner->window);
}

static struct evl_problem problem_here(const struct evl_scanner *scanner,
                                       enum evl_problem_kind kind)
{
    return (struct evl_problem){
        .kind = kind,
        .cap = scanner->place.frame.cap,
        .offset = scanner->place.frame.offset,
        .events_before = scanner->health.events,
        .time_ns = scanner->last_time_ns,
    };
}

static void report(struct evl_scanner *scanner, struct evl_problem problem)
{
    struct evl_health *health = &scanner->health;
    if (health->problem_count < EVL_MAX_PROBLEMS)
        health->problems[health->problem_count] = problem;
    health->problem_count++;
    if (problem.kind != EVL_PROBLEM_CUT) {
        health->damaged_places++;
        health->damaged_bytes += problem.skipped_bytes;
    }
    /* One problem is enough to say of a stream's end. */
    scanner->stream_ended = true;
}

static size_t bytes_at_hand(const struct evl_scanner *scanner)
{
    return scanner->window ? evl_frame_left(&scanner->place.frame) : 0;
}

/* Bring more bytes to hand, or find that there are none and set `is_all`. */
static enum evl_status read_more(struct evl_scanner *scanner)
{
    struct evl_frame *frame = &scanner->place.frame;
    size_t kept = bytes_at_hand(scanner);
    if (kept > 0 && frame->at != scanner->window)
        memmove(scanner->window, frame->at, kept);
    uint8_t *window = array_with_room(scanner->window, &scanner->window_size,
                                      max_u64(FIRST_WINDOW_SIZE, kept + (kept / 2)), 1);
    if (!window)
        return evl_fail_memory(scanner->source->error);
    scanner->window = window;

    size_t got;
    enum evl_status status =
        evl_source_read(scanner->source, window + kept, scanner->window_size - kept, &got);
    frame->at = window;
    frame->end = window + kept + got;
    scanner->health.bytes += got;

    /* When a followed file pauses, give out the events that were waiting for a look ahead. */
    bool just_paused = status == EVL_AGAIN && scanner->source->follow && !scanner->place.is_all &&
                       scanner->state == EVL_SCAN_EVENTS;
    scanner->source_ended = status == EVL_END;
    scanner->place.is_all = scanner->source_ended || just_paused;
    return scanner->place.is_all ? EVL_OK : status;
}

static enum evl_status finish(struct evl_scanner *scanner)
{
    struct evl_problem problem = problem_here(scanner, EVL_PROBLEM_CUT);
    problem.skipped_bytes = bytes_at_hand(scanner);
    if (scanner->source->unpacking_failed)
        problem.kind = EVL_PROBLEM_UNPACKING;
    if (scanner->source->unpacking_failed || !scanner->stream_ended || problem.skipped_bytes > 0)
        report(scanner, problem);
    scanner->health.complete = scanner->health.problem_count == 0;
    scanner->state = EVL_SCAN_DONE;
    return EVL_END;
}

static enum evl_status read_more_or_finish(struct evl_scanner *scanner)
{
    return scanner->source_ended ? finish(scanner) : read_more(scanner);
}

static bool is_first_declaration(const struct evl_scanner *scanner, const struct evl_type *type)
{
    for (size_t i = 0; i < scanner->header_count; i++) {
        if (evl_header_type(scanner->headers[i], type->wire_id))
            return false;
    }
    return true;
}

static enum evl_status use_header(struct evl_scanner *scanner, struct evl_bytes bytes)
{
    struct evl_error *error = scanner->source->error;
    for (size_t i = 0; i < scanner->header_count; i++) {
        struct evl_header *known = scanner->headers[i];
        if (bytes_equal(bytes, (struct evl_bytes){known->bytes, known->size})) {
            scanner->place.frame.header = known;
            return EVL_OK;
        }
    }
    if (scanner->header_count == EVL_MAX_HEADERS)
        return evl_fail(error, EVL_ERROR_FORMAT,
                        "at byte %" PRIu64 " it passes the limit of %d different headers; "
                        "read the joined logs one by one",
                        scanner->place.frame.offset, EVL_MAX_HEADERS);

    struct evl_header *header = evl_header_new(bytes);
    if (!header)
        return evl_fail_memory(error);
    const struct evl_type **types = (const struct evl_type **)array_with_room(
        (void *)scanner->types, &scanner->type_capacity, scanner->type_count + header->type_count,
        sizeof *types);
    if (!types) {
        evl_header_free(header);
        return evl_fail_memory(error);
    }
    for (size_t i = 0; i < header->type_count; i++) {
        if (is_first_declaration(scanner, &header->types[i]))
            types[scanner->type_count++] = &header->types[i];
    }
    scanner->types = types;
    scanner->headers[scanner->header_count++] = header;
    scanner->place.frame.header = header;
    return EVL_OK;
}

static void begin_skipping(struct evl_scanner *scanner)
{
    scanner->damage = problem_here(scanner, EVL_PROBLEM_DAMAGE);
    scanner->state = EVL_SCAN_DAMAGE;
    scanner->stretch++;
    evl_place_leave_block(&scanner->place);
}

void evl_scanner_init_inside(struct evl_scanner *scanner, struct evl_source *source,
                             const struct evl_header *header)
{
    evl_scanner_init(scanner, source);
    scanner->place.frame.header = header;
    scanner->place.frame.offset = scanner->health.bytes = source->position;
    begin_skipping(scanner);
}

void evl_scanner_find_block(struct evl_scanner *scanner)
{
    begin_skipping(scanner);
}

bool evl_scanner_is_at_end_marker(const struct evl_scanner *scanner)
{
    return scanner->state == EVL_SCAN_EVENTS && scanner->stream_ended &&
           bytes_at_hand(scanner) == 0;
}

void evl_scanner_skip_to_end(struct evl_scanner *scanner, const struct evl_scanner *rest)
{
    struct evl_health *health = &scanner->health;
    health->bytes = scanner->source->position = rest->source->position;
    health->events += rest->health.events;
    health->blocks += rest->health.blocks;
    health->complete = health->problem_count == 0;
    scanner->state = EVL_SCAN_DONE;
}

static enum evl_status fail_in_first_header(struct evl_scanner *scanner)
{
    struct evl_error *error = scanner->source->error;
    if (scanner->health.bytes == 0)
        return evl_fail(error, EVL_ERROR_FORMAT,
                        "it is empty; the program may have been killed before it wrote anything");
    return evl_fail(error, EVL_ERROR_FORMAT,
                    "it is cut short inside the header, at byte %" PRIu64
                    ", so it has no events; copy or record the log again",
                    scanner->health.bytes);
}

/*
 * A sound header may start inside one that was cut short, so the search goes on from the next byte.
 * But headers inside headers could then have the same bytes parsed without end.
 */
static void skip_bad_header(struct evl_scanner *scanner, size_t parsed_size)
{
    struct evl_frame *frame = &scanner->place.frame;
    scanner->bad_header_bytes += parsed_size;
    bool is_affordable = scanner->bad_header_bytes <= frame->offset + (4 * EVL_MAX_HEADER_SIZE);
    begin_skipping(scanner);
    evl_frame_skip(frame, is_affordable ? 1 : parsed_size);
}

static enum evl_status scan_header(struct evl_scanner *scanner)
{
    struct evl_frame *frame = &scanner->place.frame;
    bool is_first = scanner->health.streams == 0;
    if (bytes_at_hand(scanner) < EVL_MARKER_SIZE + EVL_HEADER_MAGIC_SIZE && !scanner->source_ended)
        return read_more(scanner);
    evl_frame_skip(frame, evl_stray_marker_size(frame));

    struct evl_bytes bytes = {frame->at, evl_frame_left(frame)};
    if (is_first && evl_header_is_foreign(bytes, scanner->source->error))
        return EVL_ERROR_FORMAT;
    /* A later header that is bad is only damage. */
    struct evl_error ignored = {};
    enum evl_status status = evl_header_measure(bytes, frame->offset, &bytes.size,
                                                is_first ? scanner->source->error : &ignored);
    if (status == EVL_AGAIN && is_first && scanner->source_ended)
        return fail_in_first_header(scanner);
    if (status == EVL_AGAIN)
        return read_more_or_finish(scanner);
    if (status < 0 && !is_first) {
        skip_bad_header(scanner, bytes.size);
        return EVL_OK;
    }
    if (status == EVL_OK)
        status = use_header(scanner, bytes);
    if (status < 0)
        return status;

    evl_frame_skip(frame, bytes.size);
    scanner->health.streams++;
    scanner->stream_ended = false;
    scanner->state = EVL_SCAN_EVENTS;
    return EVL_OK;
}

static void end_skipping(struct evl_scanner *scanner, enum evl_finding found)
{
    struct evl_problem *damage = &scanner->damage;
    damage->skipped_bytes = scanner->place.frame.offset - damage->offset;
    uint64_t before_zeros = sub_capped(scanner->nonzero_end, damage->offset);
    if (before_zeros < UNFINISHED_EVENT_SIZE) {
        if (found == EVL_FOUND_HEADER && !scanner->stream_ended)
            damage->kind = EVL_PROBLEM_CUT;
        if (damage->skipped_bytes > before_zeros + EVL_MARKER_SIZE)
            damage->kind = EVL_PROBLEM_ZEROS;
    }
    report(scanner, *damage);
    scanner->state = EVL_SCAN_EVENTS;
}

static enum evl_status scan_damage(struct evl_scanner *scanner)
{
    struct evl_frame *frame = &scanner->place.frame;
    for (; frame->at != frame->end; evl_frame_skip(frame, 1)) {
        enum evl_finding found = evl_inspect_for_restart(&scanner->place);
        if (found == EVL_FOUND_TOO_LITTLE)
            return read_more(scanner);
        if (found != EVL_FOUND_DAMAGE) {
            end_skipping(scanner, found);
            return EVL_OK;
        }
        if (*frame->at != 0)
            scanner->nonzero_end = frame->offset + 1;
    }
    if (!scanner->source_ended)
        return read_more(scanner);
    end_skipping(scanner, EVL_FOUND_TOO_LITTLE);
    return finish(scanner);
}

/* Take an event that was inspected. Times like its own are ordinary in the rest of the block. */
static void accept(struct evl_frame *frame, const struct evl_event *event)
{
    if (event->time_ns < frame->earliest_ns || frame->earliest_ns == 0)
        frame->earliest_ns = 1;
    if (event->time_ns > frame->latest_ns)
        frame->latest_ns = add_capped(event->time_ns, event->time_ns);
    evl_frame_skip(frame, evl_wire_size(event));
}

/* Take the events up to the next thing that is not one, which is `next`. */
static size_t take_events(struct evl_place *place, struct evl_event *events, size_t room,
                          enum evl_finding *next, struct evl_event *next_event)
{
    size_t count = 0;
    for (;;) {
        struct evl_frame block = evl_place_in_block(place);
        count += evl_frame_ordinary(&block, events + count, room - count);
        evl_frame_skip(&place->frame, (size_t)(block.at - place->frame.at));

        *next = evl_inspect(place, count > 0 ? &events[count - 1] : nullptr, next_event);
        if (*next != EVL_FOUND_EVENT || count == room || place->frame.offset == place->block_end)
            return count;
        events[count++] = *next_event;
        accept(&place->frame, next_event);
    }
}

/* Damage shows only in what follows it, so an event waits until that has been seen. */
static bool must_hold_back(const struct evl_scanner *scanner, const struct evl_event *last,
                           enum evl_finding next)
{
    const struct evl_place *place = &scanner->place;
    if (next == EVL_FOUND_DAMAGE)
        return evl_damage_reaches_into(last, place);
    /* A live writer sends whole blocks, and may then be silent for a long time. */
    bool may_be_silent =
        place->frame.offset == place->block_end && evl_source_is_live(scanner->source);
    return next == EVL_FOUND_TOO_LITTLE && !place->is_all && !may_be_silent;
}

static enum evl_status pass(struct evl_scanner *scanner, enum evl_finding found,
                            const struct evl_event *marker)
{
    switch (found) {
    case EVL_FOUND_MARKER:
        if (marker->offset == scanner->pause_offset)
            return EVL_AGAIN;
        evl_place_enter_block(&scanner->place, marker);
        if (scanner->on_empty_block && scanner->place.frame.offset == scanner->place.block_end)
            scanner->on_empty_block(scanner->listener, scanner->place.frame.cap,
                                    scanner->place.frame.latest_ns);
        scanner->health.blocks++;
        scanner->stream_ended = false;
        return EVL_OK;
    case EVL_FOUND_END_MARKER:
        evl_frame_skip(&scanner->place.frame, EVL_ID_SIZE);
        scanner->stream_ended = true;
        scanner->stretch++;
        return EVL_OK;
    case EVL_FOUND_HEADER:
        if (!scanner->stream_ended)
            report(scanner, problem_here(scanner, EVL_PROBLEM_CUT));
        evl_place_leave_block(&scanner->place);
        scanner->state = EVL_SCAN_HEADER;
        scanner->stretch++;
        return EVL_OK;
    case EVL_FOUND_DAMAGE:
        begin_skipping(scanner);
        return EVL_OK;
    case EVL_FOUND_TOO_LITTLE:
        return read_more_or_finish(scanner);
    case EVL_FOUND_EVENT:
        break;
    }
    unreachable();
}

static enum evl_status scan_events(struct evl_scanner *scanner, struct evl_event *events,
                                   size_t room, size_t *count)
{
    struct evl_place *place = &scanner->place;
    if (place->frame.offset == place->block_end)
        evl_place_leave_block(place);

    enum evl_finding next;
    struct evl_event next_event;
    *count = take_events(place, events, room, &next, &next_event);
    if (*count > 0 && must_hold_back(scanner, &events[*count - 1], next)) {
        size_t size = evl_wire_size(&events[--*count]);
        place->frame.at -= size;
        place->frame.offset -= size;
    }
    if (*count == 0)
        return pass(scanner, next, &next_event);

    scanner->health.events += *count;
    scanner->last_time_ns = events[*count - 1].time_ns;
    scanner->stream_ended = false;
    return EVL_OK;
}

enum evl_status evl_scanner_next(struct evl_scanner *scanner, struct evl_event *events, size_t room,
                                 size_t *count)
{
    *count = 0;
    enum evl_status status = scanner->source->error->status;
    while (status == EVL_OK && *count == 0) {
        switch (scanner->state) {
        case EVL_SCAN_HEADER:
            status = scan_header(scanner);
            break;
        case EVL_SCAN_EVENTS:
            status = scan_events(scanner, events, room, count);
            break;
        case EVL_SCAN_DAMAGE:
            status = scan_damage(scanner);
            break;
        case EVL_SCAN_DONE:
            return EVL_END;
        }
    }
    return status;
}

enum evl_status evl_scanner_feed(struct evl_scanner *scanner, evl_event_taker *take, void *state)
{
    enum { BATCH_SIZE = 256, BATCHES_PER_CALL = 128 };
    struct evl_event events[BATCH_SIZE];
    enum evl_status status = EVL_OK;
    for (int i = 0; i < BATCHES_PER_CALL && status == EVL_OK; i++) {
        size_t count;
        status = evl_scanner_next(scanner, events, BATCH_SIZE, &count);
        if (status == EVL_OK && !take(state, events, count))
            return evl_fail_memory(scanner->source->error);
    }
    return status;
}
