/* Reads a whole log into a list that is easy to compare. */
#pragma once

#include "testing.h"

struct seen {
    uint64_t time_ns, offset;
    uint32_t size, payload_hash;
    uint32_t wire_id, cap;
};

struct reading {
    GArray *events; /* of struct seen */
    enum evl_status status;
    struct evl_health health;
};

/* Add events to a reading until the reader has no more for now. */
void read_available(evl_reader *reader, struct reading *reading);
struct reading reading_new(void);
struct reading read_bytes(const uint8_t *data, size_t size, bool time_order);
void reading_free(struct reading *reading);

static inline const struct seen *seen_at(const struct reading *reading, size_t index)
{
    return &g_array_index(reading->events, struct seen, index);
}

void assert_starts_with(const struct reading *whole, const struct reading *start);
void assert_same_events(const struct reading *a, const struct reading *b);
