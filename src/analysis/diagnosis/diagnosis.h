/* Why the program is slow: all the rules, and their findings in the order of what they cost. */
#pragma once

#include "analysis/totals.h"

struct diagnosis;

/* The totals must observe the same model, and outlive the diagnosis. */
[[nodiscard]] struct diagnosis *diagnosis_new(struct model *model, const struct totals *totals);
void diagnosis_free(struct diagnosis *diagnosis);
void diagnosis_report(struct diagnosis *diagnosis, struct report *report);
