/* Reading a log once, in file order: headers, blocks, events, and the way past damage. */
#pragma once

#include "input/source.h"
#include "read/inspect.h"

/* Joined logs nearly always repeat one header. This limits the different ones. */
enum { EVL_MAX_HEADERS = 64 };

struct evl_scanner {
    struct evl_source *source;
    enum : uint8_t { EVL_SCAN_HEADER, EVL_SCAN_EVENTS, EVL_SCAN_DAMAGE, EVL_SCAN_DONE } state;

    uint8_t *window;
    size_t window_size;
    struct evl_place place;
    bool source_ended;
    uint64_t pause_offset; /* a block that starts here gives EVL_AGAIN; 0 is none */

    /* May be null. A periodic flush writes such a block for a cap that had nothing to say. */
    void (*on_empty_block)(void *state, uint16_t cap, uint64_t end_ns);
    void *listener;

    struct evl_header *headers[EVL_MAX_HEADERS];
    size_t header_count;
    const struct evl_type **types; /* of all headers, each wire id once */
    size_t type_count, type_capacity;

    /* Changes whenever something other than a block marker lies between two events. */
    uint64_t stretch;
    bool stream_ended;
    uint64_t last_time_ns;
    struct evl_problem damage; /* the one being skipped */
    uint64_t nonzero_end;      /* the offset after the last skipped byte that was not zero */
    uint64_t bad_header_bytes; /* parsed in vain so far */
    struct evl_health health;
};

void evl_scanner_init(struct evl_scanner *scanner, struct evl_source *source);

/* Start at the first sound block after the source's position, with another scanner's header. */
void evl_scanner_init_inside(struct evl_scanner *scanner, struct evl_source *source,
                             const struct evl_header *header);

/* The bytes that come next begin anywhere: skip them, as damage, up to the first sound block. */
void evl_scanner_find_block(struct evl_scanner *scanner);

/* Whether the last bytes that it has been given are a log's end marker. */
bool evl_scanner_is_at_end_marker(const struct evl_scanner *scanner);

/* End the scan, counting the rest of the log as such a scanner found it. */
void evl_scanner_skip_to_end(struct evl_scanner *scanner, const struct evl_scanner *rest);

void evl_scanner_free(struct evl_scanner *scanner);

/*
 * EVL_OK with 1 to `room` events, which lie end to end and are all of one cap; EVL_END; EVL_AGAIN;
 * or an error. The events' payloads last until the next call.
 */
[[nodiscard]] enum evl_status
evl_scanner_next(struct evl_scanner *scanner, struct evl_event *events, size_t room, size_t *count);

/* Takes events as evl_scanner_next() gives them. False if memory ran out. */
typedef bool evl_event_taker(void *state, const struct evl_event *events, size_t count);

/* Scan a little more into `take`. EVL_OK if there may be more; EVL_END; EVL_AGAIN; or an error. */
[[nodiscard]] enum evl_status evl_scanner_feed(struct evl_scanner *scanner, evl_event_taker *take,
                                               void *state);
