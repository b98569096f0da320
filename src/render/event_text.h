/* Events as the lines of `ghc-events show`, made from the texts in the schema. */
#pragma once

#include "schema/schema.h"
#include "support/output.h"

struct event_style {
    bool pretty_time;
    bool for_terminal;  /* escape control characters */
    bool unknown_by_id; /* as `inc` does; otherwise by the header's description */

    /* If set, a thread's label follows its number. It gives null bytes for a thread with none. */
    struct evl_bytes (*label_of)(void *labels, uint32_t thread);
    void *labels;
};

struct event_printer;

[[nodiscard]] struct event_printer *event_printer_new(struct event_style style);
void event_printer_free(struct event_printer *printer);

/* Only what follows the time and the cap, with no newline. */
void put_event_text(const struct event_printer *printer, struct output *out,
                    const struct evl_event *event);
void put_event_line(const struct event_printer *printer, struct output *out,
                    const struct evl_event *event);

/* A line of the "Event Types:" section. */
void put_type_line(const struct event_printer *printer, struct output *out,
                   const struct evl_type *type);
