/* Passes over a sorted log that want a few kinds of event, and skip the chunks that have none. */
#pragma once

#include "log/log.h"
#include "model/sites.h"

struct evl_id_set id_set_of(const enum evl_id *ids, size_t count);
struct evl_selection selection_of(struct range range, struct evl_id_set ids);

/* Tell an observer its events in a range, and then that they have ended. It gets no other facts. */
void log_run_observer(struct log *log, struct range range, const struct observer *observer,
                      void *state);

/* Like log_run_model(), for facts that follow from these events alone, such as heap sizes. */
void log_run_model_on(struct log *log, struct model *model, const enum evl_id *ids, size_t count);

/* Fill in the sites that have been asked for. It reads nothing if there are none. */
void log_define_sites(struct log *log, struct sites *sites);
