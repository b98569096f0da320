/* Finding the time profile that the user means. */
#pragma once

#include "log/log.h"
#include "model/ticks.h"

enum tick_source : uint8_t { FROM_COST_CENTRES, FROM_STACK_PROFILER, FROM_EITHER };

/* What reads a log's ticks from that source. */
const struct observer *tick_observer(const struct log *log, enum tick_source source);

/* Feed `ticks`, and define their sites. The result is whether they are ghc-stack-profiler's. */
bool read_ticks(struct log *log, struct ticks *ticks, enum tick_source source);
