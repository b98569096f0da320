/* What is in a log, and whose it is. It takes events in any order. */
#pragma once

#include "analysis/report.h"

#include <evlog/evlog.h>

struct inventory;

[[nodiscard]] struct inventory *inventory_new(bool keeps_environment);
void inventory_free(struct inventory *inventory);

/* The events are all of one cap, as the scanner gives them. Their types must outlive the report. */
void inventory_feed(struct inventory *inventory, const struct evl_event *events, size_t count);

/* Add the inventory of the events that follow in the same log. */
void inventory_append(struct inventory *inventory, const struct inventory *rest);

void inventory_report(const struct inventory *inventory, const struct evl_health *health,
                      const char *compression, struct report *report);
