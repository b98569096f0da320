/* User spans: pairing their messages, and what their threads did meanwhile. */
#pragma once

#include "model/model.h"
#include "model/span_messages.h"

enum : uint8_t { SPAN_ROWS = 48 };

struct span {
    void *name; /* its item in the observer's table of names */
    uint64_t start_ns;
    struct range range; /* cut to the model's */
    bool is_finished;   /* if not, the log ended first */

    /*
     * Where a timeline has room for it: below the span that it is nested in, and in a row that no
     * other open span has. SPAN_ROWS if there is no such row.
     */
    uint8_t row;

    /* The thread that began it; 0 if the log has no scheduler events. */
    uint32_t thread;
    struct evl_bytes thread_label;

    /* They add up to the range. With no thread, all but the time in GC is THREAD_ON_OTHER. */
    struct thread_times times;
};

struct span_observer {
    struct named_table *names; /* each span's name is added to it */
    void (*span)(void *state, const struct span *span);
    void *state;
};

struct spans;

/* The observer is told of each span that overlaps the model's range, when it ends. */
[[nodiscard]] struct spans *spans_new(struct model *model, struct span_prefixes prefixes,
                                      struct span_observer observer);
void spans_free(struct spans *spans);

/* How many messages in the range ended a span that had not begun. */
uint64_t spans_stray_ends(const struct spans *spans);
