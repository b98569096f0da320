/* The viewer's state: the latest trace of a log, which the server's threads share. */
#pragma once

#include "viewer/status.h"

struct viewer;

[[nodiscard]] struct viewer *viewer_new(const char *name, struct view_options options);

/* The server has to be stopped first. */
void viewer_free(struct viewer *viewer);

/*
 * Index a log that has not been read yet. A large one is shown while this goes on. `on_valid` is
 * called once, as soon as it is clear that it is a log. `path`, which may be null, is where it came
 * from.
 */
void viewer_load(struct viewer *viewer, struct log *log, const char *path,
                 void (*on_valid)(void *state), void *state);

/* Take over a snapshot, and show it once its trace is built. Null shows nothing. */
void viewer_show(struct viewer *viewer, struct log *snapshot, enum phase phase);

/* Null removes it. */
void viewer_set_notice(struct viewer *viewer, const char *notice);

/* Make all work end early. A signal handler may call this. */
void viewer_stop(struct viewer *viewer);
bool viewer_is_stopping(void *viewer);

/* The viewer as it stands, for one request. */
struct view {
    struct status status;
    bool is_unreadable; /* the notice says why */
};

struct view view_begin(struct viewer *viewer);
void view_end(struct view *view);
