/*
 * Span messages, one to a line. A line's first byte says on which cap and thread it is posted, and
 * whether as text or as a binary message; or that the thread finishes.
 */
#include "browser.h"
#include "log_parts.h"

enum { CAP_BIT = 1, THREAD_BITS = 6, BINARY_BIT = 8, FINISH_BIT = 16 };

#define ADD(log, id, cap, ...) add(log, id, cap, (struct evl_value[EVL_MAX_FIELDS]){__VA_ARGS__})

static void add(struct log_parts *log, enum evl_id id, uint16_t cap, const struct evl_value *values)
{
    struct part part = new_part(log, id, (log->parts->len + 1) * NS_PER_MS, cap, values);
    g_array_append_val(log->parts, part);
}

static bool is_within(struct evl_bytes part, struct evl_bytes whole)
{
    return part.size == 0 ||
           (part.data >= whole.data && part.data + part.size <= whole.data + whole.size);
}

/* In a log's buffer, ASan cannot see a read past the message. */
static void parse_alone(enum evl_id id, struct evl_bytes text)
{
    g_autofree uint8_t *payload = memcpy(malloc(text.size), text.data, text.size);
    struct evl_event event = {
        .type = &(struct evl_type){}, .payload = payload, .size = (uint32_t)text.size, .id = id};
    const struct span_prefixes prefixes[] = {{bytes_of("START "), bytes_of("STOP ")},
                                             {bytes_of(""), bytes_of("ST")}};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++) {
        struct span_message message = {};
        read_span_message(&event, &prefixes[i], &message);
        struct evl_bytes whole = {payload, text.size};
        REQUIRE(is_within(message.key, whole) && is_within(message.name, whole));
    }
}

static void add_line(struct log_parts *log, uint8_t where, struct evl_bytes text)
{
    uint16_t cap = where & CAP_BIT;
    uint32_t thread = where & THREAD_BITS;
    enum evl_id id = where & BINARY_BIT ? EVL_USER_BINARY_MSG : EVL_USER_MSG;
    parse_alone(id, text);
    if (thread != 0)
        ADD(log, EVL_RUN_THREAD, cap, {thread});
    ADD(log, id, cap, {.bytes = text});
    if (thread != 0)
        ADD(log, EVL_STOP_THREAD, cap, {thread},
            {where & FINISH_BIT ? EVL_STOP_FINISHED : EVL_STOP_MVAR});
}

void fuzz(struct evl_bytes input)
{
    struct log_parts log = log_parts_of(bytes_of(""));
    while (input.size > 0) {
        const uint8_t *end = memchr(input.data + 1, '\n', input.size - 1);
        size_t size = end ? (size_t)(end - input.data) : input.size;
        add_line(&log, input.data[0], (struct evl_bytes){input.data + 1, size - 1});
        input = bytes_after(input, size + (end != nullptr));
    }
    struct output out = output_to_memory();
    put_log_parts(&out, &log, true);
    log_parts_free(&log);

    write_input(output_bytes(&out));
    REQUIRE(run_line("spans in") == EXIT_DONE);
    REQUIRE(run_line("spans --json --start '' --stop ST --from 5ms --to 20ms in") == EXIT_DONE);
    REQUIRE(run_line("export --format csv --table spans in") == EXIT_DONE);
    REQUIRE(run_line("export --format chrome in") == EXIT_DONE);
    REQUIRE(run_line("watch --once --json --max-labels 2 -") == EXIT_DONE);
    REQUIRE(run_line("cut --from 5ms in -o -") == EXIT_DONE);
    REQUIRE(run_line("scrub --text in -o -") == EXIT_DONE);
    struct browser browser = browser_open(log_open_memory("in", output_bytes(&out)));
    REQUIRE(browse(&browser, "window?level=20&count=40&tracks=spans-0,spans-1") == HTTP_OK);
    browser_close(&browser);
    output_close(&out);
}
