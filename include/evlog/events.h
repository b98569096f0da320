/*
 * Events: their ids, their schema, and two ways to their fields.
 *
 * Each row of <evlog/events.def> gives an id, and a row with fields also a struct and a decoder:
 *
 *     if (event.id == EVL_STOP_THREAD) {
 *         struct evl_stop_thread stop = evl_decode_stop_thread(&event);
 *         ... stop.thread, stop.status, and stop.info if stop.has_info ...
 *     }
 *
 * evl_event_field() finds a field of any event by its name.
 */
#ifndef EVLOG_EVENTS_H
#define EVLOG_EVENTS_H

#include <evlog/fields.h>

#ifdef __cplusplus
extern "C" {
#endif

#define EVL_API __attribute__((visibility("default")))

enum evl_id : uint16_t {
#define EVL_EVENT(id, CONSTANT, ...) EVL_##CONSTANT = (id),
#include <evlog/events.def>
    /** Declared by the log, but not in the schema, or too short for its fields. */
    EVL_UNKNOWN = 255,
    EVL_ID_COUNT,
};

enum : uint16_t {
    EVL_NO_CAP = 0xffff,        /**< the cap of an event in the global buffer, or in no block */
    EVL_VARIABLE_SIZE = 0xffff, /**< the size of a type whose events state their own */
    EVL_MAX_FIELDS = 12,
};

/** Events that are recorded together, by one RTS flag or one kind of runtime. */
enum evl_class : uint8_t {
    EVL_CLASS_FRAMING,
    EVL_CLASS_PROCESS,
    EVL_CLASS_CAPS,
    EVL_CLASS_SCHEDULER,
    EVL_CLASS_GC,
    EVL_CLASS_SPARK_COUNTERS,
    EVL_CLASS_SPARKS,
    EVL_CLASS_USER,
    EVL_CLASS_HEAP_PROFILE,
    EVL_CLASS_COST_CENTRES,
    EVL_CLASS_TIME_PROFILE,
    EVL_CLASS_INFO_TABLES,
    EVL_CLASS_NONMOVING,
    EVL_CLASS_NONMOVING_CENSUS,
    EVL_CLASS_TICKY,
    EVL_CLASS_RUNTIME_MESSAGES,
    EVL_CLASS_EDEN,
    EVL_CLASS_MERCURY,
    EVL_CLASS_PERF,
    EVL_CLASS_COUNT,
};

/** Where today's GHC writes an event. */
enum evl_home : uint8_t {
    EVL_HOME_CAP,    /**< a cap's buffer */
    EVL_HOME_GLOBAL, /**< the global buffer */
    EVL_HOME_HEADER, /**< it is declared in the header, and never posted */
    EVL_HOME_OTHER,  /**< nowhere: it is retired, or another runtime's */
};

enum evl_presence : uint8_t {
    EVL_ALWAYS,
    EVL_ADDED_LATER,
    EVL_NO_LONGER_WRITTEN,
};

struct evl_field_schema {
    const char *name;
    enum evl_field_type type;
    enum evl_presence presence;
};

/** A row of <evlog/events.def>. */
struct evl_schema {
    enum evl_id id;
    enum evl_class event_class;
    enum evl_home home;
    const char *constant; /**< such as "STOP_THREAD" */
    const char *name;     /**< such as "stop_thread" */
    const char *description;
    const char *text;
    size_t field_count;
    struct evl_field_schema fields[EVL_MAX_FIELDS];
};

/** The schema of an id, or null if it has none. Schemas last for ever. */
EVL_API const struct evl_schema *evl_schema_of(unsigned id);

/** The schema with this name, in either case, or null. */
EVL_API const struct evl_schema *evl_schema_named(const char *name);

/** An event type as one log's header declares it. It lasts as long as its reader. */
struct evl_type {
    uint16_t wire_id;
    uint16_t declared_size; /**< of the payload, or EVL_VARIABLE_SIZE */
    uint16_t size;          /**< the same, corrected where the writer is known to be wrong */
    enum evl_id id;         /**< what it is read as; Mercury once used other wire ids */
    uint16_t least_size;    /**< an event with a shorter payload is EVL_UNKNOWN */
    enum evl_quirk quirk;
    struct evl_bytes description;
    struct evl_bytes extension;
};

/** A view of one event. The payload is whole: it includes bytes that no known field covers. */
struct evl_event {
    uint64_t time_ns;
    uint64_t offset; /**< of its first byte in the log, after unpacking */
    const struct evl_type *type;
    const uint8_t *payload;
    uint32_t size; /**< of the payload */
    enum evl_id id;
    uint16_t cap; /**< or EVL_NO_CAP */
};

/** The value of a field: `bytes` for the types in EVL_BYTES_TYPES, otherwise `number`. */
struct evl_value {
    uint64_t number;
    struct evl_bytes bytes;
};

static inline bool evl_field_is_bytes(enum evl_field_type type)
{
    return type >= EVL_FIELD_TEXT;
}

/**
 * Decode all the fields of an event, in the order of its schema.
 *
 * @return how many it has. Optional fields beyond those are set to 0 or empty.
 */
EVL_API size_t evl_event_values(const struct evl_event *event,
                                struct evl_value values[EVL_MAX_FIELDS]);

/** Decode one field by its name. False if this event does not have it. */
EVL_API bool evl_event_field(const struct evl_event *event, const char *name,
                             struct evl_value *value);

/** The end of the payload that no known field covers: all of it, for an unknown event. */
EVL_API struct evl_bytes evl_event_extra(const struct evl_event *event);

static inline struct evl_payload evl_event_payload(const struct evl_event *event)
{
    struct evl_payload payload = {event->payload, event->size, event->type->quirk};
    return payload;
}

/* clang-format off */
#define EVL_FIELD(TYPE, field) EVL_TYPE_##TYPE field;
#define EVL_LATER(TYPE, field) EVL_TYPE_##TYPE field; bool has_##field;
#define EVL_EVENT(id, CONSTANT, name, event_class, home, description, text, ...)                   \
    __VA_OPT__(struct evl_##name { __VA_ARGS__ };)
#include <evlog/events.def>

#define EVL_FIELD(TYPE, field) fields.field = evl_take_##TYPE(&payload);
#define EVL_LATER(TYPE, field)                                                                     \
    fields.has_##field = payload.left >= evl_least_size(EVL_FIELD_##TYPE);                         \
    fields.field = evl_take_##TYPE(&payload);
#define EVL_EVENT(id, CONSTANT, name, event_class, home, description, text, ...)                   \
    __VA_OPT__(                                                                                    \
    static inline struct evl_##name evl_decode_##name(const struct evl_event *event)               \
    {                                                                                              \
        struct evl_payload payload = evl_event_payload(event);                                     \
        struct evl_##name fields;                                                                  \
        __VA_ARGS__                                                                                \
        return fields;                                                                             \
    })
#include <evlog/events.def>
/* clang-format on */

#ifdef __cplusplus
}
#endif

#endif
