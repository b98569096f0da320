#include "reading.h"

struct reading reading_new(void)
{
    return (struct reading){.events = g_array_new(false, false, sizeof(struct seen))};
}

void read_available(evl_reader *reader, struct reading *reading)
{
    struct evl_event event;
    while ((reading->status = evl_reader_next(reader, &event)) == EVL_OK) {
        struct seen seen = {
            .time_ns = event.time_ns,
            .offset = event.offset,
            .size = event.size,
            .payload_hash = bytes_key_hash(&(struct evl_bytes){event.payload, event.size}),
            .wire_id = event.type->wire_id,
            .cap = event.cap,
        };
        g_array_append_val(reading->events, seen);
    }
    reading->health = *evl_reader_health(reader);
}

struct reading read_bytes(const uint8_t *data, size_t size, bool time_order)
{
    struct evl_reader_options options = {.size = sizeof options, .time_order = time_order};
    evl_reader *reader = evl_reader_open_memory(data, size, &options);
    struct reading reading = reading_new();
    read_available(reader, &reading);
    evl_reader_close(reader);
    return reading;
}

void reading_free(struct reading *reading)
{
    g_array_unref(reading->events);
}

void assert_starts_with(const struct reading *whole, const struct reading *start)
{
    assert_true(start->events->len <= whole->events->len);
    if (start->events->len > 0)
        assert_int_equal(memcmp(whole->events->data, start->events->data,
                                start->events->len * sizeof(struct seen)),
                         0);
}

void assert_same_events(const struct reading *a, const struct reading *b)
{
    assert_int_equal(a->events->len, b->events->len);
    assert_starts_with(a, b);
}
