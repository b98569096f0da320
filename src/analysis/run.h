/* What every analysis says first: whose run it is, which part of it, and what the log lacks. */
#pragma once

#include "analysis/report.h"
#include "model/model.h"

/* The record has no title, so it is only in JSON unless a layout picks from it. */
void run_report(const struct model *model, struct report *report);
