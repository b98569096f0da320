/* The page's panels. Each is the report that the command of its name would print for a range. */
#pragma once

#include "viewer/trace.h"

/* The most that a ranked table has. */
enum { PANEL_ROWS = 500 };

struct panel_request {
    struct reading *reading; /* of a trace that is built */
    struct range range;

    /* If set, it gets the time of each finding, long pause and slow span, as a struct range. */
    GArray *evidence;
};

struct panel {
    const char *name;
    GBytes *(*make)(const struct panel_request *request);
};

/* It ends with one that has no name. */
extern const struct panel PANELS[];

/* Null if there is none. */
const struct panel *panel_named(const char *name);
