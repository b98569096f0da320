/* Several logs as one, in which each keeps its own caps, threads and heap. */
#pragma once

#include "log/log.h"
#include "support/output.h"

/* The logs come fresh from log_open_to_rescan(). */
void merge_logs(struct log *const *logs, size_t count, bool aligns_clocks, struct output *out);
