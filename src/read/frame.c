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

size_t evl_frame_ordinary(struct evl_frame *frame, struct evl_event *events, size_t room)
{
    /* A local copy, which the stores to `events` cannot alias. */
    const struct evl_frame start = *frame;
    const size_t available = evl_frame_left(frame);
    size_t used = 0;
    size_t count = 0;

    while (count < room && available - used >= EVL_VARIABLE_HEAD_SIZE) {
        /* Each step waits for the one before, so keep that chain short: one byte, one table. */
        const uint8_t *at = start.at + used;
        size_t stride = start.header->strides[at[1]];
        const struct evl_type *type = start.header->quick_types[at[1]];
        uint64_t time_ns = time_at(at);
        if (UNLIKELY(at[0] != 0 || time_ns < start.earliest_ns || time_ns > start.latest_ns))
            break;

        size_t head_size = EVL_EVENT_HEAD_SIZE;
        if (stride <= EVL_STRIDE_VARIABLE) {
            size_t length = length_at(at);
            if (UNLIKELY(stride == EVL_STRIDE_UNUSUAL || length > LONGEST_ORDINARY_PAYLOAD ||
                         length < type->least_size))
                break;
            head_size = EVL_VARIABLE_HEAD_SIZE;
            stride = head_size + length;
        }
        if (UNLIKELY(stride > available - used))
            break;

        events[count++] = (struct evl_event){
            .time_ns = time_ns,
            .offset = start.offset + used,
            .type = type,
            .payload = at + head_size,
            .size = (uint32_t)(stride - head_size),
            .id = type->id,
            .cap = start.cap,
        };
        used += stride;
    }
    evl_frame_skip(frame, used);
    return count;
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

    *event = (struct evl_event){
        .time_ns = time_at(frame->at),
        .offset = frame->offset,
        .type = type,
        .payload = rest.data,
        .size = (uint32_t)size,
        .id = size < type->least_size ? EVL_UNKNOWN : type->id,
        .cap = frame->cap,
    };
    return EVL_PEEK_EVENT;
}
