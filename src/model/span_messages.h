/* The two conventions by which user messages begin and end spans. */
#pragma once

#include "schema/schema.h"

struct span_prefixes {
    struct evl_bytes start, stop; /* with any space that follows the word */
};

enum span_edge : uint8_t { SPAN_NONE, SPAN_START, SPAN_STOP, SPAN_BEGIN_SERIAL, SPAN_END_SERIAL };

struct span_message {
    enum span_edge kind;
    struct evl_bytes key;  /* START and STOP pair by this: the subscript, if any, and the name */
    struct evl_bytes name; /* not for SPAN_END_SERIAL */
    uint64_t serial;       /* OpenTelemetry's messages pair by this */
};

/* For a user message or a binary one. The result points into the event. */
void read_span_message(const struct evl_event *event, const struct span_prefixes *prefixes,
                       struct span_message *message);
