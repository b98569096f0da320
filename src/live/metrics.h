/* The page /metrics, for Prometheus. Scrapes are answered from the last page that was published. */
#pragma once

#include "live/vitals.h"

struct metrics;

/* See http_serve(). */
[[nodiscard]] struct metrics *metrics_serve(const char *address, uint16_t port);
void metrics_stop(struct metrics *metrics);
const char *metrics_origin(const struct metrics *metrics);

/*
 * Publish run number `run`, from 1, and its summary. A finished run's page stays until the next's.
 */
void metrics_publish(struct metrics *metrics, const struct vitals *vitals,
                     const struct report *report, uint64_t run);
