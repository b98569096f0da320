/* An LTTng-UST provider with one event of one integer. LTTng includes this many times over. */
#undef LTTNG_UST_TRACEPOINT_PROVIDER
#define LTTNG_UST_TRACEPOINT_PROVIDER evlog_bench
#undef LTTNG_UST_TRACEPOINT_INCLUDE
#define LTTNG_UST_TRACEPOINT_INCLUDE "lttng_events.h"

#if !defined(LTTNG_EVENTS_H) || defined(LTTNG_UST_TRACEPOINT_HEADER_MULTI_READ)
#define LTTNG_EVENTS_H

#include <lttng/tracepoint.h>

/* NOLINTBEGIN: the code is LTTng's own */
LTTNG_UST_TRACEPOINT_EVENT(evlog_bench, run_thread, LTTNG_UST_TP_ARGS(uint32_t, thread),
                           LTTNG_UST_TP_FIELDS(lttng_ust_field_integer(uint32_t, thread, thread)))
/* NOLINTEND */

#endif

#include <lttng/tracepoint-event.h> /* NOLINT(misc-header-include-cycle) */
