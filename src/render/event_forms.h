/* The ways of printing a field that an event's text can name, as in {task:hex}. */
#pragma once

#include "render/event_text.h"

struct form_input {
    const struct event_style *style;
    const struct evl_value *value; /* the event's later fields follow it */
    size_t present;                /* how many fields the event has, from this one on */
};

typedef void form_function(struct output *out, const struct form_input *input);

/* Null if there is none of this name. */
form_function *form_named(struct evl_bytes name);

/* What ghc-events calls a stop status, in a line of `show` and as a Haskell constructor. */
struct status_names {
    const char *text, *constructor;
};

struct status_names status_names(uint16_t status);

void put_event_string(struct output *out, const struct event_style *style, struct evl_bytes text);
