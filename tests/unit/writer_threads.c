/*
 * Many threads post, flush and restart at once. The tests also build this with ThreadSanitizer,
 * so it uses nothing but the two libraries.
 */
#include <evlog/writer.h>

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

/* Each poster fills its buffer more than once. */
enum { POSTERS = 4, POSTS = 120'000, GLOBAL_EVERY = 100, RESTARTS = 20, FLUSH_NS = 200'000 };

#define REQUIRE(condition)                                                                         \
    ((condition) ? (void)0 : (fprintf(stderr, "line %d: %s\n", __LINE__, #condition), abort()))

static evl_reader *reader;
static atomic_int posters_left;

static bool push_to_reader(void *data, size_t size)
{
    return evl_reader_push(reader, data, size) == EVL_OK;
}

static void start(void)
{
    struct evl_trace_options options = {.size = sizeof options, .flush_interval_ns = FLUSH_NS};
    REQUIRE(evl_trace_start_sink(&(struct evl_sink){.write = push_to_reader}, &options) == EVL_OK);
}

static void *post_numbers(void *own_cap)
{
    uint16_t cap = *(const uint16_t *)own_cap;
    REQUIRE(evl_cap_add(cap) == EVL_OK);
    for (uint32_t i = 0; i < POSTS; i++) {
        EVL_POST(heap_allocated, cap, cap, i);
        if (i % GLOBAL_EVERY != 0)
            continue;
        EVL_POST(user_msg, EVL_NO_CAP, evl_text("global"));
        REQUIRE((i % (2 * GLOBAL_EVERY) ? evl_cap_enable(cap) : evl_cap_disable(cap)) == EVL_OK);
    }
    posters_left--;
    return nullptr;
}

static void post_while(void (*meddle)(void))
{
    reader = evl_reader_open_push(nullptr);
    start();
    pthread_t posters[POSTERS];
    uint16_t caps[POSTERS];
    posters_left = POSTERS;
    for (size_t i = 0; i < POSTERS; i++) {
        caps[i] = (uint16_t)i;
        REQUIRE(pthread_create(&posters[i], nullptr, post_numbers, &caps[i]) == 0);
    }
    meddle();
    for (size_t i = 0; i < POSTERS; i++)
        pthread_join(posters[i], nullptr);
    REQUIRE(evl_trace_shutdown() == EVL_OK);
    REQUIRE(evl_reader_push_end(reader) == EVL_OK);
}

static void keep_flushing(void)
{
    while (posters_left > 0)
        REQUIRE(evl_trace_flush() == EVL_OK);
}

static void keep_restarting(void)
{
    for (int i = 0; i < RESTARTS; i++) {
        REQUIRE(evl_trace_stop() == EVL_OK);
        start();
    }
}

/* Each cap's numbers and times rise, in a log that is sound. The result is how many were posted. */
static uint64_t read_numbers(void)
{
    uint64_t next[POSTERS] = {};
    uint64_t latest_ns[POSTERS] = {};
    uint64_t count = 0;
    struct evl_event event;
    while (evl_reader_next(reader, &event) == EVL_OK) {
        count += event.id == EVL_HEAP_ALLOCATED || event.id == EVL_USER_MSG;
        if (event.id != EVL_HEAP_ALLOCATED)
            continue;
        struct evl_heap_allocated posted = evl_decode_heap_allocated(&event);
        REQUIRE(event.cap < POSTERS && posted.capset == event.cap);
        REQUIRE(posted.bytes >= next[event.cap] && event.time_ns >= latest_ns[event.cap]);
        next[event.cap] = posted.bytes + 1;
        latest_ns[event.cap] = event.time_ns;
    }
    REQUIRE(evl_reader_health(reader)->complete);
    evl_reader_close(reader);
    return count;
}

int main(void)
{
    constexpr uint64_t all = (uint64_t)POSTERS * (POSTS + (POSTS / GLOBAL_EVERY));
    post_while(keep_flushing);
    REQUIRE(read_numbers() == all);
    post_while(keep_restarting);
    REQUIRE(read_numbers() <= all);
    return 0;
}
