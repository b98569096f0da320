/* The relation `events`, whose columns follow from the schema. */
#pragma once

#include "export/relation.h"

/* These columns follow `log`. After them comes one for each distinct name of a field. */
enum { EVENT_TIME_COLUMN = 1, EVENT_CAP_COLUMN, EVENT_TYPE_COLUMN, FIRST_FIELD_COLUMN };

const struct relation *events_relation(void);

/* What the column `type` has for an id; null if no event has that id. */
const char *event_type_name(unsigned id);

bool event_has_column(unsigned id, size_t column);

/*
 * A field's value. A list, an address or binary data is written in `text`, which may start as {}.
 */
struct datum field_datum(enum evl_field_type type, const struct evl_value *value,
                         struct output *text);
