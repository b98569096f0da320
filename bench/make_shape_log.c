/*
 * Writes a log of an unusual shape, which no workload makes.
 *
 * usage: make_shape_log SHAPE FILE MEGABYTES
 */
#include <evlog/writer.h>
#include <stdio.h>
#include <stdlib.h>

enum { USUAL_CAPS = 4, MANY_CAPS = 128, STEPS_PER_GC = 5000, NAME_SIZE = 64 };
enum { LONG_MESSAGE_SIZE = 60'000 };

static constexpr uint64_t MEGABYTE = 1'000'000;
static constexpr uint64_t NURSERY_BYTES = 4 << 20;

static FILE *file;

static bool write_block(void *data, size_t size)
{
    return fwrite(data, 1, size, file) == size;
}

static struct evl_bytes numbered(char room[NAME_SIZE], const char *words, uint32_t number)
{
    snprintf(room, NAME_SIZE, "%s%u", words, number);
    return evl_text(room);
}

static void begin_thread(uint16_t cap, uint32_t thread)
{
    char room[NAME_SIZE];
    EVL_POST(create_thread, cap, thread);
    EVL_POST(thread_label, cap, thread, numbered(room, "worker-", thread));
    EVL_POST(run_thread, cap, thread);
}

static void short_life(uint16_t cap, uint32_t thread)
{
    begin_thread(cap, thread);
    EVL_POST(stop_thread, cap, thread, EVL_STOP_FINISHED, 0);
}

static void flushed_life(uint16_t cap, uint32_t thread)
{
    begin_thread(cap, thread);
    evl_trace_flush();
    EVL_POST(stop_thread, cap, thread, EVL_STOP_FINISHED, 0);
    evl_trace_flush();
}

/* Each thread wakes one from long ago, and none finishes. */
static void endless_life(uint16_t cap, uint32_t thread)
{
    uint32_t older = (thread + 1) / 2;
    begin_thread(cap, thread);
    EVL_POST(stop_thread, cap, thread, EVL_STOP_MVAR, 0);
    if (thread % 2 == 0)
        EVL_POST(thread_wakeup, cap, older, cap);
}

static void unique_span(uint16_t cap, uint32_t thread)
{
    char room[NAME_SIZE];
    begin_thread(cap, thread);
    EVL_POST(user_msg, cap, numbered(room, "START GET /item/", thread));
    EVL_POST(user_msg, cap, numbered(room, "STOP GET /item/", thread));
    EVL_POST(stop_thread, cap, thread, EVL_STOP_FINISHED, 0);
}

static void long_message(uint16_t cap, uint32_t thread)
{
    static const char words[] = "{\"message\": \"lorem ipsum, dolor sit amet\"} ";
    static char text[LONG_MESSAGE_SIZE];
    for (size_t i = 0; i < sizeof text && thread == 1; i++)
        text[i] = words[i % (sizeof words - 1)];
    begin_thread(cap, thread);
    EVL_POST(user_msg, cap, evl_data(text, sizeof text));
    EVL_POST(stop_thread, cap, thread, EVL_STOP_FINISHED, 0);
}

static const struct shape {
    const char *name;
    void (*step)(uint16_t cap, uint32_t thread);
    uint16_t caps;
    uint64_t step_bytes; /* about */
} SHAPES[] = {
    {"many-caps", short_life, MANY_CAPS, 80},
    {"tiny-blocks", flushed_life, USUAL_CAPS, 125},
    {"live-threads", endless_life, USUAL_CAPS, 85},
    {"unique-spans", unique_span, USUAL_CAPS, 145},
    {"long-messages", long_message, USUAL_CAPS, LONG_MESSAGE_SIZE},
    {},
};

static void collect(uint16_t caps, uint64_t count)
{
    EVL_POST(request_seq_gc, 0);
    EVL_POST(gc_start, 0);
    EVL_POST(gc_end, 0);
    EVL_POST(gc_stats_ghc, 0, EVL_PROCESS_CAPSET, 0, count, 0, 0, 1, count, count, 0);
    for (uint16_t cap = 0; cap < caps; cap++)
        EVL_POST(heap_allocated, cap, EVL_PROCESS_CAPSET, count * NURSERY_BYTES);
}

static bool write_log(const struct shape *shape, char **arguments, uint64_t bytes)
{
    if (evl_trace_start_sink(&(struct evl_sink){.write = write_block}, nullptr) != EVL_OK)
        return false;
    evl_trace_announce(&(struct evl_process){.runtime = "make_shape_log", .arguments = arguments});
    for (uint16_t number = 0; number < shape->caps; number++)
        evl_cap_add(number);
    uint16_t cap = 0;
    for (uint32_t thread = 1; thread <= bytes / shape->step_bytes; thread++) {
        shape->step(cap, thread);
        cap = cap + 1 < shape->caps ? (uint16_t)(cap + 1) : 0;
        if (thread % STEPS_PER_GC == 0)
            collect(shape->caps, thread / STEPS_PER_GC);
    }
    return evl_trace_shutdown() == EVL_OK;
}

int main(int argc, char **argv)
{
    const struct shape *shape = SHAPES;
    while (argc == 4 && shape->name && strcmp(shape->name, argv[1]) != 0)
        shape++;
    if (argc != 4 || !shape->name) {
        fputs("usage: make_shape_log SHAPE FILE MEGABYTES\n", stderr);
        return EXIT_FAILURE;
    }
    file = fopen(argv[2], "wb");
    bool is_written = file && write_log(shape, argv, strtoull(argv[3], nullptr, 10) * MEGABYTE);
    if (!file || fclose(file) != 0 || !is_written) {
        perror(argv[2]);
        return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}
