/*
 * Posts for a while, and prints how far the log's times strayed from the monotonic clock, in
 * nanoseconds, and how many went backwards. The stray time is how far an event's time lies outside
 * the two readings round it.
 *
 * usage: clock_error SECONDS
 */
#include <evlog/writer.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static constexpr uint64_t NS_PER_S = 1'000'000'000;

/* Every event is a heap_allocated that holds the reading before it. */
enum { MARKER_SIZE = 24, EVENT_SIZE = 22, READING_OFFSET = 14 };

static uint64_t previous_ns, worst_ns, backwards;

/* Two times that should be in this order. */
static void note_excess(uint64_t earlier, uint64_t later)
{
    if (earlier > later + worst_ns)
        worst_ns = earlier - later;
}

static bool check_block(void *data, size_t size)
{
    const uint8_t *block = data;
    for (size_t at = MARKER_SIZE; at + EVENT_SIZE <= size; at += EVENT_SIZE) {
        if (evl_load(block + at, EVL_ID_SIZE) != EVL_HEAP_ALLOCATED)
            break;
        uint64_t time_ns = evl_load(block + at + EVL_ID_SIZE, sizeof time_ns);
        uint64_t reading_ns = evl_load(block + at + READING_OFFSET, sizeof reading_ns);
        note_excess(reading_ns, time_ns);
        note_excess(previous_ns, reading_ns);
        backwards += time_ns < previous_ns;
        previous_ns = time_ns;
    }
    return true;
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        fputs("usage: clock_error SECONDS\n", stderr);
        return 2;
    }
    if (evl_trace_start_sink(&(struct evl_sink){.write = check_block}, nullptr) != EVL_OK)
        return 1;
    evl_cap_add(0);
    uint64_t end_ns = strtoull(argv[1], nullptr, 10) * NS_PER_S;
    for (uint64_t now_ns; (now_ns = evl_trace_now()) < end_ns;)
        EVL_POST(heap_allocated, 0, 0, now_ns);
    if (evl_trace_shutdown() != EVL_OK || previous_ns == 0)
        return 1;
    printf("%" PRIu64 " %" PRIu64 "\n", worst_ns, backwards);
    return 0;
}
