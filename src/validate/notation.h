/* Values as Haskell's `show` prints them, which is the output of ghc-events' validators. */
#pragma once

#include "validate/machine.h"

struct map_notation {
    put_value_function *put_key;   /* null for a plain number */
    put_value_function *put_value; /* the same */
    uint64_t retired_value;
    bool is_set;     /* only the keys */
    bool is_profile; /* each value with the time since when it holds */
    bool is_table;   /* a line for each entry, as `validate threads` has it */
};

void put_map(struct output *out, const struct state_map *map, struct map_notation notation);

/* The map from caps to the threads that run on them. */
void put_running(struct output *out, const struct machine_state *state, bool is_table);

void put_os_thread(struct output *out, uint64_t id);
void put_haskell_event(struct output *out, const struct evl_event *event);
