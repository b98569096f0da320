/*
 * What posting costs, in nanoseconds an event, with the log going to /dev/null.
 *
 * usage: post message|small|off CAPS EVENTS
 */
#include <evlog/writer.h>

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

enum { MAX_CAPS = 64 };

struct poster {
    pthread_t thread;
    uint16_t cap;
    uint64_t elapsed_ns;
};

static uint32_t event_count;
static void (*post_events)(uint16_t cap);
static pthread_barrier_t all_ready;

static void post_messages(uint16_t cap)
{
    for (uint32_t i = 0; i < event_count; i++)
        EVL_POST(user_msg, cap, evl_text("0123456789abcdef"));
}

static void post_small_events(uint16_t cap)
{
    for (uint32_t i = 0; i < event_count; i++)
        EVL_POST(run_thread, cap, i);
}

static void *time_posting(void *own)
{
    struct poster *poster = own;
    pthread_barrier_wait(&all_ready);
    uint64_t start_ns = evl_trace_now();
    post_events(poster->cap);
    poster->elapsed_ns = evl_trace_now() - start_ns;
    return nullptr;
}

int main(int argc, char **argv)
{
    size_t cap_count = argc == 4 ? strtoul(argv[2], nullptr, 10) : 0;
    if (cap_count == 0 || cap_count > MAX_CAPS) {
        fputs("usage: post message|small|off CAPS EVENTS\n", stderr);
        return 2;
    }
    post_events = strcmp(argv[1], "message") == 0 ? post_messages : post_small_events;
    event_count = (uint32_t)strtoul(argv[3], nullptr, 10);
    const char *classes = strcmp(argv[1], "off") == 0 ? "-a" : "";
    struct evl_trace_options options = {.size = sizeof options, .classes = classes};
    if (evl_trace_start_file("/dev/null", &options) != EVL_OK)
        return 1;

    struct poster posters[MAX_CAPS];
    pthread_barrier_init(&all_ready, nullptr, (unsigned)cap_count);
    for (size_t i = 0; i < cap_count; i++) {
        posters[i].cap = (uint16_t)i;
        evl_cap_add(posters[i].cap);
        pthread_create(&posters[i].thread, nullptr, time_posting, &posters[i]);
    }
    uint64_t slowest_ns = 0;
    for (size_t i = 0; i < cap_count; i++) {
        pthread_join(posters[i].thread, nullptr);
        slowest_ns = posters[i].elapsed_ns > slowest_ns ? posters[i].elapsed_ns : slowest_ns;
    }
    printf("%.3f\n", (double)slowest_ns / event_count);
    return evl_trace_shutdown() == EVL_OK ? 0 : 1;
}
