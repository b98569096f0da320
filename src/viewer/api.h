/* What the viewer's server answers. docs/viewer.md describes the requests. */
#pragma once

#include "http/server.h"
#include "viewer/viewer.h"

struct api {
    struct viewer *viewer;
    char *prefix; /* "/TOKEN/", which every path has to start with */
    char *ticket; /* a path that leads there, but only once */
    _Atomic bool is_ticket_used;
};

/* With a random token and ticket. */
struct api api_new(struct viewer *viewer);
void api_free(struct api *api);

/* Its state is a struct api. */
http_handler api_answer;
