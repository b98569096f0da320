/*
 * What LTTng-UST takes to post a small event, in nanoseconds. It fails unless a session records it.
 *
 * usage: lttng_post EVENTS
 */
#define LTTNG_UST_TRACEPOINT_CREATE_PROBES
#define LTTNG_UST_TRACEPOINT_DEFINE
#include "lttng_events.h"

#include <evlog/writer.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    if (argc != 2 || !lttng_ust_tracepoint_enabled(evlog_bench, run_thread)) {
        fputs("usage: lttng_post EVENTS, while a session records evlog_bench:run_thread\n", stderr);
        return 2;
    }
    uint32_t count = (uint32_t)strtoul(argv[1], nullptr, 10);
    uint64_t start_ns = evl_trace_now();
    for (uint32_t i = 0; i < count; i++)
        lttng_ust_tracepoint(evlog_bench, run_thread, i);
    printf("%.3f\n", (double)(evl_trace_now() - start_ns) / count);
    return 0;
}
