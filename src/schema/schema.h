/* What the library and the program derive from the schema, beyond the public header. */
#pragma once

#include <evlog/encoding.h>

enum {
    EVL_MARKER_SIZE = 24,
    EVL_END_MARKER = 0xffff,
};

static inline size_t evl_head_size(const struct evl_type *type)
{
    return type->size == EVL_VARIABLE_SIZE ? EVL_VARIABLE_HEAD_SIZE : EVL_EVENT_HEAD_SIZE;
}

/* How many bytes of the log an event takes. */
static inline size_t evl_wire_size(const struct evl_event *event)
{
    return evl_head_size(event->type) + event->size;
}

/* The payload size of the shortest layout that any runtime has written. */
size_t evl_schema_least_size(const struct evl_schema *schema);

bool evl_schema_is_variable(const struct evl_schema *schema);

/* Whether today's GHC lists it in a header. */
static inline bool evl_schema_is_current(const struct evl_schema *schema)
{
    return schema->home != EVL_HOME_OTHER;
}

/* How many of the fields today's GHC writes. They are the first ones. */
size_t evl_schema_current_fields(const struct evl_schema *schema);

/* The position of a field among the schema's, or -1. */
int evl_schema_field_index(const struct evl_schema *schema, struct evl_bytes name);

struct evl_class_info {
    const char *name;
    const char *recorded_by; /* what makes GHC record it; null where the user has no say */
    char letter;             /* that switches it after -l; 0 if it is always on */
};

const struct evl_class_info *evl_class_info(enum evl_class event_class);

/* A set of event ids; {} is empty. */
struct evl_id_set {
    uint64_t words[EVL_ID_COUNT / 64];
};

static inline void evl_id_set_add(struct evl_id_set *set, enum evl_id id)
{
    set->words[id / 64] |= UINT64_C(1) << (id % 64);
}

static inline bool evl_id_set_has(const struct evl_id_set *set, enum evl_id id)
{
    return (set->words[id / 64] >> (id % 64)) & 1;
}

static inline void evl_id_set_add_all(struct evl_id_set *set, const struct evl_id_set *more)
{
    for (size_t i = 0; i < EVL_ID_COUNT / 64; i++)
        set->words[i] |= more->words[i];
}

bool evl_id_sets_meet(const struct evl_id_set *a, const struct evl_id_set *b);
bool evl_id_set_has_class(const struct evl_id_set *set, enum evl_class event_class);
