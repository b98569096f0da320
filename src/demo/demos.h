/* The built-in traces. */
#pragma once

#include "support/output.h"

struct demo {
    const char *name;
    const char *description;
    void (*write)(struct output *out, const struct demo *demo);
    uint16_t caps;
    uint64_t unit_ns;
};

/* The first is the default, and the last has no name. */
extern const struct demo DEMOS[];

/* tour.c */
void write_tour(struct output *out, const struct demo *demo);
