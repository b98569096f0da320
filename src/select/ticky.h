/* Reading a log's ticky counters. */
#pragma once

#include "analysis/ticky_totals.h"
#include "log/log.h"

/* For the range of a new model, which must outlive the result. */
[[nodiscard]] struct ticky_totals *read_ticky(struct log *log, struct model *model);
