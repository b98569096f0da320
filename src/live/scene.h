/*
 * What is known of a run so far: its outline, its caps and its identity. A file has these before
 * its model starts. A live run has several models, and this sets the scene for each new one.
 */
#pragma once

#include "model/model.h"

struct scene {
    struct log_outline outline;
    bool has_events;
    uint64_t *cap_clock_ns; /* by cap number: how far its events are known; the outline's array */
    GArray *cap_numbers;    /* uint16_t: the caps that have a clock, which may lie far apart */
    GArray *identity;       /* the latest event of each kind that says what the program is */
};

void scene_init(struct scene *scene);
void scene_free(struct scene *scene);

/* Once for each cap. */
void scene_add_cap(struct scene *scene, uint16_t cap);

/* Keep a copy of the event if it is part of the identity, and say whether it is. */
bool scene_keep_identity(struct scene *scene, const struct evl_event *event);

/* A model that knows the identity, and takes `span` for the whole of its log. */
[[nodiscard]] struct model *scene_new_model(const struct scene *scene, struct range span);

/* Bring a model's ids up to date, and have it lose track of any cap whose events it outruns. */
void scene_update_model(const struct scene *scene, struct model *model);

/* These tell a model something at its present time, whenever that happened. */
void tell_now(struct model *model, struct evl_event event);
void tell_of_cap(struct model *model, uint16_t cap);
void tell_of_stop(struct model *model, uint16_t cap, uint32_t thread, uint16_t status);
void tell_of_label(struct model *model, const struct thread *thread);
void tell_of_labels(struct model *model, const struct model *knowing);

/* For events that are made up, and have none of the old writers' quirks. */
extern const struct evl_type PLAIN_TYPE;
