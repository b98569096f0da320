/* Any report as JSON, and any of its tables as CSV. */
#pragma once

#include "analysis/report.h"
#include "support/output.h"

void put_json_cell(struct output *out, struct cell cell);
void print_json(struct output *out, const struct report *report);
void print_csv(struct output *out, const struct table *table);
