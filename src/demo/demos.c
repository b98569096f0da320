/* Traces so plain that the right picture of each is known. */
#include "demo/demos.h"

#include "demo/script.h"

static void write_nothing(struct output *out, const struct demo *demo)
{
    struct draft draft = script_begin(out, demo->name, demo->caps);
    script_end(&draft, 4 * demo->unit_ns, demo->caps);
}

static void write_idle_thread(struct output *out, const struct demo *demo)
{
    struct draft draft = script_begin(out, demo->name, demo->caps);
    POST(&draft, demo->unit_ns, 0, CREATE_THREAD, N(1));
    script_end(&draft, 4 * demo->unit_ns, demo->caps);
}

/* Each further cap does the same a thousand times as fast. */
static void write_one_run(struct output *out, const struct demo *demo)
{
    struct draft draft = script_begin(out, demo->name, demo->caps);
    uint64_t unit_ns = demo->unit_ns;
    for (uint16_t cap = 0; cap < demo->caps; cap++, unit_ns /= 1000) {
        POST(&draft, unit_ns, cap, CREATE_THREAD, N(cap + 1U));
        script_run(&draft, cap, cap + 1U, (struct range){2 * unit_ns, 3 * unit_ns},
                   EVL_STOP_FINISHED);
    }
    script_end(&draft, 4 * demo->unit_ns, demo->caps);
}

/* Each of the four quarters begins with several events at one time. */
static void write_equal_times(struct output *out, const struct demo *demo)
{
    struct draft draft = script_begin(out, demo->name, demo->caps);
    uint64_t unit_ns = demo->unit_ns;
    for (uint32_t thread = 1; thread <= 3; thread++)
        POST(&draft, unit_ns, 0, CREATE_THREAD, N(thread));
    script_run(&draft, 0, 1, (struct range){unit_ns, unit_ns}, EVL_STOP_FINISHED);
    script_run(&draft, 0, 2, (struct range){unit_ns, 2 * unit_ns}, EVL_STOP_FINISHED);
    POST(&draft, 2 * unit_ns, 0, GC_START);
    POST(&draft, 3 * unit_ns, 0, GC_END);
    script_run(&draft, 0, 3, (struct range){3 * unit_ns, 4 * unit_ns}, EVL_STOP_FINISHED);
    script_end(&draft, 4 * unit_ns, demo->caps);
}

/* For 4 units, each cap runs and collects by turns. A turn doubles from one cap to the next. */
static void write_turns(struct output *out, const struct demo *demo)
{
    constexpr uint64_t shortest_turn_ns = 100;
    constexpr unsigned doublings = 8;
    struct draft draft = script_begin(out, demo->name, demo->caps);
    uint64_t end_ns = 4 * demo->unit_ns;
    for (uint16_t cap = 0; cap < demo->caps; cap++) {
        uint64_t turn_ns = shortest_turn_ns << (cap % doublings);
        POST(&draft, 0, cap, CREATE_THREAD, N(cap + 1U));
        for (uint64_t at_ns = 0; at_ns < end_ns; at_ns += 2 * turn_ns) {
            uint64_t stop_ns = min_u64(at_ns + turn_ns, end_ns);
            script_run(&draft, cap, cap + 1U, (struct range){at_ns, stop_ns},
                       EVL_STOP_HEAP_OVERFLOW);
            POST(&draft, stop_ns, cap, GC_START);
            POST(&draft, min_u64(stop_ns + turn_ns, end_ns), cap, GC_END);
        }
    }
    script_end(&draft, end_ns, demo->caps);
}

#define TURNS(count)                                                                               \
    {"caps-" #count, #count " cap(s) run and collect by turns of 100 ns or more, for 100 µs",      \
     write_turns, count, 25 * NS_PER_US}

const struct demo DEMOS[] = {
    {"tour", "A made-up server with spans, markers, a leak and long pauses", write_tour, 4},
    {"empty", "A program that starts and does nothing", write_nothing, 1},
    {"shutdown", "Only a shutdown, at 4 ms", write_nothing, 1, NS_PER_MS},
    {"idle-thread", "A thread that never runs", write_idle_thread, 1, NS_PER_MS},
    {"nanoseconds", "A thread runs from 200 to 300 ns", write_one_run, 1, 100},
    {"microseconds", "A thread runs from 2 to 3 µs", write_one_run, 1, NS_PER_US},
    {"milliseconds", "A thread runs from 2 to 3 ms", write_one_run, 1, NS_PER_MS},
    {"seconds", "A thread runs from 2 to 3 s", write_one_run, 1, NS_PER_S},
    {"scales", "Three caps run for 1 s, 1 ms and 1 µs", write_one_run, 3, NS_PER_S},
    {"equal-times", "Events that share their times", write_equal_times, 1, NS_PER_MS},
    TURNS(1),
    TURNS(2),
    TURNS(3),
    TURNS(4),
    TURNS(5),
    TURNS(6),
    TURNS(7),
    TURNS(8),
    TURNS(128),
    {"long-turns", "Two caps take such turns for 10 ms", write_turns, 2, 2500 * NS_PER_US},
    {},
};
