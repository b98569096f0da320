/* Why the program is slow: all the rules, and their findings in the order of what they cost. */
#pragma once

#include "analysis/heap_profile.h"
#include "analysis/totals.h"

struct diagnosis;

/* The totals and the profile observe the same model. Name the profile's bands before the report. */
[[nodiscard]] struct diagnosis *diagnosis_new(struct model *model, const struct totals *totals,
                                              struct heap_profile *profile);
void diagnosis_free(struct diagnosis *diagnosis);
void diagnosis_report(struct diagnosis *diagnosis, struct report *report);
