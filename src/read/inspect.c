#include "read/inspect.h"

/* Stray bytes rarely pass for this many events in a row. */
static constexpr int WITNESSES = 8;

static bool has_magic_at(const struct evl_frame *frame, size_t distance)
{
    return evl_frame_left(frame) >= distance + EVL_HEADER_MAGIC_SIZE &&
           memcmp(frame->at + distance, EVL_HEADER_MAGIC, EVL_HEADER_MAGIC_SIZE) == 0;
}

size_t evl_stray_marker_size(const struct evl_frame *frame)
{
    bool stray = has_magic_at(frame, EVL_MARKER_SIZE) &&
                 evl_load(frame->at, EVL_ID_SIZE) == EVL_BLOCK_MARKER;
    return stray ? EVL_MARKER_SIZE : 0;
}

static bool is_run_of(const uint8_t *bytes, size_t size, uint8_t byte)
{
    for (size_t i = 0; i < size; i++) {
        if (bytes[i] != byte)
            return false;
    }
    return true;
}

static bool has_ordinary_time(const struct evl_event *event, const struct evl_frame *frame)
{
    return event->time_ns >= frame->earliest_ns && event->time_ns <= frame->latest_ns;
}

void evl_place_enter_block(struct evl_place *place, const struct evl_event *marker)
{
    struct evl_block_marker block = evl_decode_block_marker(marker);
    place->block_end = marker->offset + block.size;
    place->frame.cap = block.cap;
    /* Time 0 always gets a second look, because zeros frame as CREATE_THREAD events. */
    place->frame.earliest_ns = max_u64(marker->time_ns, 1);
    place->frame.latest_ns = block.end_time;
    evl_frame_skip(&place->frame, evl_wire_size(marker));
}

/* A length that was overwritten by a run of one byte makes its event swallow the next ones. */
static bool has_overwritten_length(const struct evl_event *event)
{
    constexpr size_t run_size = 8;
    const uint8_t *length = event->payload - sizeof(uint16_t);
    return event->type->size == EVL_VARIABLE_SIZE && event->size > run_size &&
           is_run_of(length, run_size, length[0]) && memchr(event->payload, 0, event->size);
}

/* A log that was cut inside this event has had another appended. `end` bounds the bytes at hand. */
static bool has_header_inside(const struct evl_event *event, const uint8_t *end)
{
    const uint8_t *start = event->payload - evl_head_size(event->type);
    size_t size = min_u64((size_t)(end - start), evl_wire_size(event) + EVL_HEADER_MAGIC_SIZE - 1);
    /* This runs for each block, and memmem() is slow to start. */
    return memchr(start, EVL_HEADER_MAGIC[0], size) &&
           memmem(start, size, EVL_HEADER_MAGIC, EVL_HEADER_MAGIC_SIZE);
}

static enum evl_finding inspect_marker(const struct evl_place *place,
                                       const struct evl_event *marker)
{
    if (!place->is_all && evl_frame_left(&place->frame) < EVL_MARKER_SIZE + EVL_HEADER_MAGIC_SIZE)
        return EVL_FOUND_TOO_LITTLE;
    if (evl_stray_marker_size(&place->frame) > 0)
        return EVL_FOUND_HEADER;
    bool is_nested = place->block_end != EVL_NO_BLOCK;
    if (is_nested || evl_decode_block_marker(marker).size < evl_wire_size(marker) ||
        has_header_inside(marker, place->frame.end))
        return EVL_FOUND_DAMAGE;
    return EVL_FOUND_MARKER;
}

/* What comes next, by its framing alone. */
static enum evl_finding inspect_framing(struct evl_place place, struct evl_event *event)
{
    if (place.frame.offset == place.block_end)
        evl_place_leave_block(&place);
    size_t available = evl_frame_left(&place.frame);
    uint64_t left_in_block = place.block_end - place.frame.offset;

    if (available >= EVL_ID_SIZE && evl_load(place.frame.at, EVL_ID_SIZE) == EVL_END_MARKER) {
        /* From GHC 9.2 it is the last two bytes of the last block. */
        bool in_place = place.block_end == EVL_NO_BLOCK || left_in_block == EVL_ID_SIZE;
        bool is_filler = available > EVL_ID_SIZE && place.frame.at[EVL_ID_SIZE] == UINT8_MAX;
        return in_place && !is_filler ? EVL_FOUND_END_MARKER : EVL_FOUND_DAMAGE;
    }
    if (available < EVL_EVENT_HEAD_SIZE && !place.is_all)
        return EVL_FOUND_TOO_LITTLE;
    if (has_magic_at(&place.frame, 0))
        return EVL_FOUND_HEADER;

    bool block_is_at_hand = left_in_block <= available;
    struct evl_frame block = evl_place_in_block(&place);
    switch (evl_frame_peek(&block, block_is_at_hand || place.is_all, event)) {
    case EVL_PEEK_PARTIAL:
        return block_is_at_hand ? EVL_FOUND_DAMAGE : EVL_FOUND_TOO_LITTLE;
    case EVL_PEEK_UNDECLARED:
        if (available < EVL_HEADER_MAGIC_SIZE &&
            memcmp(place.frame.at, EVL_HEADER_MAGIC, available) == 0)
            return EVL_FOUND_TOO_LITTLE;
        return EVL_FOUND_DAMAGE;
    case EVL_PEEK_EVENT:
        break;
    }
    if (event->id == EVL_BLOCK_MARKER)
        return inspect_marker(&place, event);
    if (is_run_of(place.frame.at, evl_wire_size(event), 0) || has_overwritten_length(event))
        return EVL_FOUND_DAMAGE;
    return EVL_FOUND_EVENT;
}

/*
 * Follow the framing for a few events, or to the end of the block. The result is EVL_FOUND_EVENT
 * if it holds, and then `ordinary` counts the events with ordinary times.
 */
static enum evl_finding follow_framing(struct evl_place place, int *ordinary)
{
    *ordinary = 0;
    for (int i = 0; i < WITNESSES && place.frame.offset != place.block_end; i++) {
        struct evl_event event;
        enum evl_finding found = inspect_framing(place, &event);
        if (found == EVL_FOUND_DAMAGE || (found == EVL_FOUND_TOO_LITTLE && !place.is_all))
            return found;
        if (found != EVL_FOUND_EVENT)
            break;
        *ordinary += has_ordinary_time(&event, &place.frame);
        evl_frame_skip(&place.frame, evl_wire_size(&event));
    }
    return EVL_FOUND_EVENT;
}

/*
 * Framing that has slipped takes the leading zeros of a time for id 0, and the rest for a time
 * 65536 times too large. It can fall back into step by chance.
 */
static bool is_slipped_framing(const struct evl_event *event, const struct evl_frame *frame)
{
    constexpr int slip_bits = 15;
    return event->type->wire_id == 0 && frame->latest_ns > 0 &&
           event->time_ns >> slip_bits > frame->earliest_ns &&
           event->time_ns / 2 > frame->latest_ns;
}

enum evl_finding evl_inspect(const struct evl_place *place, const struct evl_event *previous,
                             struct evl_event *event)
{
    enum evl_finding found = inspect_framing(*place, event);
    if (found != EVL_FOUND_EVENT || has_ordinary_time(event, &place->frame))
        return found;

    if (has_header_inside(event, place->frame.end) ||
        (previous && has_header_inside(previous, place->frame.end)))
        return EVL_FOUND_DAMAGE;

    /* Rewritten logs have any times in their markers. Believe this one if the framing holds. */
    struct evl_place here = *place;
    if (here.frame.offset == here.block_end)
        evl_place_leave_block(&here);
    int ordinary;
    found = follow_framing(here, &ordinary);
    if (found == EVL_FOUND_EVENT && ordinary > WITNESSES / 2 &&
        is_slipped_framing(event, &place->frame))
        return EVL_FOUND_DAMAGE;
    return found;
}

static bool always_ends_in_zeros(const struct evl_event *event)
{
    if (event->id != EVL_STOP_THREAD)
        return false;
    uint16_t status = evl_decode_stop_thread(event).status;
    return status != 0 && status != EVL_STOP_STACK_OVERFLOW && status != EVL_STOP_BLACK_HOLE;
}

bool evl_damage_reaches_into(const struct evl_event *event, const struct evl_place *place)
{
    const uint8_t *damage = place->frame.at;
    size_t seen = min_u64(evl_frame_left(&place->frame), EVL_EVENT_HEAD_SIZE);

    /* Every event starts with zeros, so it takes more of them to make a run. */
    uint8_t last = damage[-1];
    if (last == 0 ? is_run_of(damage, seen, 0) && !always_ends_in_zeros(event) : damage[0] == last)
        return true;

    /* A message has no NUL, unless a wrong length has taken in the events after it. */
    if ((event->id == EVL_USER_MSG || event->id == EVL_USER_MARKER) &&
        memchr(event->payload, 0, event->size))
        return true;

    return has_header_inside(event, place->frame.end);
}

enum evl_finding evl_inspect_for_restart(const struct evl_place *place)
{
    const struct evl_frame *frame = &place->frame;
    if (evl_frame_left(frame) < EVL_HEADER_MAGIC_SIZE)
        return place->is_all ? EVL_FOUND_DAMAGE : EVL_FOUND_TOO_LITTLE;
    if (has_magic_at(frame, 0))
        return EVL_FOUND_HEADER;
    if (evl_load(frame->at, EVL_ID_SIZE) != EVL_BLOCK_MARKER)
        return EVL_FOUND_DAMAGE;

    struct evl_event marker;
    enum evl_finding found = inspect_framing(*place, &marker);
    if (found == EVL_FOUND_HEADER || (found == EVL_FOUND_TOO_LITTLE && !place->is_all))
        return found;
    if (found != EVL_FOUND_MARKER)
        return EVL_FOUND_DAMAGE;

    /* A block is sound if its framing holds, and it has an event in its own span of time. */
    struct evl_place inside = *place;
    evl_place_enter_block(&inside, &marker);
    int ordinary;
    found = follow_framing(inside, &ordinary);
    if (found != EVL_FOUND_EVENT)
        return found;
    return ordinary > 0 ? EVL_FOUND_MARKER : EVL_FOUND_DAMAGE;
}
