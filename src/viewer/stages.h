/*
 * The summary's figures for each stage of a log, so that a long range needs only its two ends read.
 */
#pragma once

#include "analysis/accounting.h"
#include "analysis/totals.h"
#include "viewer/timeline/segments.h"

struct stages;

/* They observe the model, which has to run over the whole log. A stage is a few segments. */
[[nodiscard]] struct stages *stages_new(struct model *model, const struct segments *segments);
void stages_free(struct stages *stages);

/* The stretch of whole stages that lies in a range. It is empty if there are none. */
struct range stages_within(const struct stages *stages, struct range range);

/* Add the figures of such a stretch. */
void stages_add(const struct stages *stages, struct range stretch, struct totals *totals,
                struct accounting *accounting);
