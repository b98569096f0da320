#include "read/frame.h"

#include "read/quirks.h"

static constexpr size_t LONGEST_ORDINARY_PAYLOAD = UINT8_MAX;

static inline uint64_t time_at(const uint8_t *event)
{
    return evl_load(event + EVL_ID_SIZE, sizeof(uint64_t));
}

static inline size_t length_at(const uint8_t *event)
{
    return evl_load(event + EVL_EVENT_HEAD_SIZE, sizeof(uint16_t));
}

static inline struct evl_event event_at(const struct evl_frame *frame, const struct evl_type *type,
                                        size_t head_size, size_t size)
{
    return (struct evl_event){
        .time_ns = time_at(frame->at),
        .offset = frame->offset,
        .type = type,
        .payload = frame->at + head_size,
        .size = (uint32_t)size,
        .id = type->id,
        .cap = frame->cap,
    };
}

size_t evl_frame_ordinary(struct evl_frame *frame, struct evl_event *events, size_t room)
{
    /* A local copy, which the stores to `events` cannot alias. */
    struct evl_frame here = *frame;
    struct evl_event *event = events;

    while (event < events + room && evl_frame_left(&here) >= EVL_VARIABLE_HEAD_SIZE) {
        /* Each step waits for the one before, so keep that chain short: one byte, one table. */
        size_t stride = here.header->strides[here.at[1]];
        const struct evl_type *type = here.header->quick_types[here.at[1]];
        uint64_t time_ns = time_at(here.at);
        if (UNLIKELY(here.at[0] != 0 || time_ns < here.earliest_ns || time_ns > here.latest_ns))
            break;

        if (stride == EVL_EVENT_HEAD_SIZE) {
            /* Events with no payload come in long runs. A constant step does not wait at all. */
            *event++ = event_at(&here, type, EVL_EVENT_HEAD_SIZE, 0);
            evl_frame_skip(&here, EVL_EVENT_HEAD_SIZE);
        } else if (stride > EVL_STRIDE_VARIABLE) {
            if (UNLIKELY(stride > evl_frame_left(&here)))
                break;
            *event++ = event_at(&here, type, EVL_EVENT_HEAD_SIZE, stride - EVL_EVENT_HEAD_SIZE);
            evl_frame_skip(&here, stride);
        } else {
            size_t length = length_at(here.at);
            if (UNLIKELY(stride == EVL_STRIDE_UNUSUAL || length > LONGEST_ORDINARY_PAYLOAD ||
                         length < type->least_size ||
                         EVL_VARIABLE_HEAD_SIZE + length > evl_frame_left(&here)))
                break;
            *event++ = event_at(&here, type, EVL_VARIABLE_HEAD_SIZE, length);
            evl_frame_skip(&here, EVL_VARIABLE_HEAD_SIZE + length);
        }
    }
    *frame = here;
    return (size_t)(event - events);
}

enum evl_peek evl_frame_peek(const struct evl_frame *frame, bool is_all, struct evl_event *event)
{
    size_t available = evl_frame_left(frame);
    if (available < EVL_ID_SIZE)
        return EVL_PEEK_PARTIAL;
    const struct evl_type *type =
        evl_header_type(frame->header, (unsigned)evl_load(frame->at, EVL_ID_SIZE));
    if (!type)
        return EVL_PEEK_UNDECLARED;
    size_t head_size = evl_head_size(type);
    if (available < head_size)
        return EVL_PEEK_PARTIAL;

    struct evl_bytes rest = {frame->at + head_size, available - head_size};
    size_t size = type->size == EVL_VARIABLE_SIZE ? length_at(frame->at) : type->size;
    if (type->id == EVL_IPE)
        size = evl_ipe_size(rest, size, is_all);
    if (size > rest.size)
        return EVL_PEEK_PARTIAL;

    *event = event_at(frame, type, head_size, size);
    if (size < type->least_size)
        event->id = EVL_UNKNOWN;
    return EVL_PEEK_EVENT;
}
