/* Running the viewer's server, for the commands that open the page. */
#pragma once

#include "cli/analysing.h"
#include "viewer/api.h"

extern const struct option_spec PORT_OPTION, NO_OPEN_OPTION;

#define VIEW_OPTIONS &START_OPTION, &STOP_OPTION, &INCLUDE_ENV_OPTION
#define SERVING_OPTIONS &PORT_OPTION, &NO_OPEN_OPTION

struct view_options view_options_wanted(const struct arguments *arguments);

struct serving {
    uint16_t port;
    bool opens_browser;
    struct viewer *viewer;
    struct api api;
    struct http_server *server;
};

/* This checks the options. */
struct serving serving_wanted(const struct arguments *arguments, const char *name);

/* Listen, print the address, and open the browser. Its state is a struct serving. */
void start_serving(void *state);

/* From now on, Ctrl-C stops the viewer, and not the process. */
void catch_interrupts(struct serving *serving);

/* Go on until the user interrupts, and then stop and free it all. */
void finish_serving(struct serving *serving);

/* All of that for a log that has not been read yet, which it closes. `path` may be null. */
enum exit_code serve_log(struct serving *serving, struct log *log, const char *path);
