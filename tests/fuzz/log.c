/* Any bytes as an eventlog: through the library, every command that reads one, and the viewer. */
#include "browser.h"
#include "render/event_text.h"

#include <inttypes.h>

static const char *const COMMANDS[] = {
    "summary --json in",
    "diagnose in",
    "compare in in",
    "gc in",
    "threads in",
    "sparks in",
    "spans in",
    "heap in",
    "heap --by module --sort slope --json -o out.svg in",
    "heap --at 1ms --csv in",
    "hotspots in",
    "hotspots --callers MAIN --json in",
    "ticky in",
    "info in",
    "show --labels --pretty-time in",
    "show threads in",
    "show caps --grep a in",
    "inc in",
    "validate in",
    "simulate threadrun in",
    "simulate tasks in",
    "profile threads in",
    "profile sparks in",
    "sparks-csv in",
    "export --format ndjson in",
    "export --format sqlite -o out.db in",
    "export --format chrome in",
    "export --format speedscope in",
    "export --format folded in",
    "sql in 'SELECT type, percentile(time_ns, 50) FROM events WHERE time_ns > 9 GROUP BY type'",
    "watch --once --json -",
};

/* These get a range that starts and ends inside the log. */
static const char *const RANGED_COMMANDS[] = {
    "summary", "gc --json", "threads --csv", "spans --json", "export --format chrome",
};

/* What these write has to be sound, whatever they were given. */
static const char *const EDITS[] = {"scrub --text in -o -", "merge - in in",
                                    "cut --thread 1 in -o -"};

struct digest {
    enum evl_status status;
    uint64_t events, sum;
    struct range span;
};

/* In the reader's buffer, ASan cannot see a read past the payload. */
static void print_alone(struct event_printer *printer, struct evl_event event)
{
    g_autofree uint8_t *payload = memcpy(malloc(event.size), event.payload, event.size);
    event.payload = payload;
    struct evl_value values[EVL_MAX_FIELDS];
    REQUIRE(evl_event_values(&event, values) <= EVL_MAX_FIELDS);
    struct output out = output_to_memory();
    put_event_line(printer, &out, &event);
    output_close(&out);
}

static struct digest read_all(struct evl_bytes log, bool in_time_order)
{
    struct evl_reader_options options = {sizeof options, .time_order = in_time_order};
    evl_reader *reader = evl_reader_open_memory(log.data, log.size, &options);
    struct event_printer *printer = event_printer_new((struct event_style){.for_terminal = true});
    struct digest digest = {.span.from_ns = UINT64_MAX};
    for (struct evl_event event; (digest.status = evl_reader_next(reader, &event)) == EVL_OK;) {
        REQUIRE(!in_time_order || event.time_ns >= digest.span.to_ns);
        digest.events++;
        digest.sum += (event.time_ns ^ event.offset) * (event.cap + 1U);
        digest.span.from_ns = min_u64(digest.span.from_ns, event.time_ns);
        digest.span.to_ns = max_u64(digest.span.to_ns, event.time_ns);
        if (!in_time_order)
            print_alone(printer, event);
    }
    event_printer_free(printer);
    evl_reader_close(reader);
    return digest;
}

static void push_in_pieces(struct evl_bytes log)
{
    evl_reader *reader = evl_reader_open_push(nullptr);
    enum evl_status status = EVL_AGAIN;
    for (size_t piece = 1; status == EVL_AGAIN; piece += 7) {
        size_t size = min_u64(piece, log.size);
        status = size > 0 ? evl_reader_push(reader, log.data, size) : evl_reader_push_end(reader);
        log = bytes_after(log, size);
        for (struct evl_event event; status == EVL_OK;)
            status = evl_reader_next(reader, &event);
        REQUIRE(size > 0 || status != EVL_AGAIN);
    }
    evl_reader_close(reader);
}

/* Whatever bytes a log has, text is UTF-8. */
static void print_text(const char *command)
{
    run_line("%s", command);
    struct evl_bytes text = read_output();
    /* `show` keeps a message's NULs, which GLib does not take for text. */
    for (struct evl_bytes rest = text, piece; evl_next_string(&rest, &piece);)
        REQUIRE(g_utf8_validate_len((const char *)piece.data, piece.size, nullptr));
    bytes_free(text);
}

static void edit(const char *command)
{
    if (!gave_results(run_line("%s", command)))
        return;
    struct evl_bytes log = read_output();
    evl_reader *reader = evl_reader_open_memory(log.data, log.size, nullptr);
    for (struct evl_event event; evl_reader_next(reader, &event) == EVL_OK;)
        continue;
    REQUIRE(evl_reader_health(reader)->complete);
    evl_reader_close(reader);
    bytes_free(log);
}

void fuzz(struct evl_bytes input)
{
    push_in_pieces(input);
    struct digest in_file = read_all(input, false);
    struct digest in_time = read_all(input, true);
    if (in_file.status != EVL_END || in_time.status != EVL_END)
        return;
    REQUIRE(in_file.events == in_time.events && in_file.sum == in_time.sum);

    write_input(input);
    for (size_t i = 0; i < COUNT_OF(COMMANDS); i++)
        print_text(COMMANDS[i]);
    run_line("export --format pprof -o - in");
    for (size_t i = 0; i < COUNT_OF(EDITS); i++)
        edit(EDITS[i]);

    uint64_t third_ns = sub_capped(in_time.span.to_ns, in_time.span.from_ns) / 3;
    g_autofree char *range =
        g_strdup_printf("--from %" PRIu64 "ns --to %" PRIu64 "ns",
                        in_time.span.to_ns - (2 * third_ns), in_time.span.to_ns - third_ns);
    for (size_t i = 0; i < COUNT_OF(RANGED_COMMANDS); i++)
        run_line("%s %s in", RANGED_COMMANDS[i], range);
    g_autofree char *cut = g_strdup_printf("cut %s in -o -", range);
    edit(cut);

    /* Packing the report's page takes ten times as long as all the rest. */
    if (in_time.sum % 61 == 0)
        run_line("report in -o -");
    struct browser browser = browser_open(log_open_memory("in", input));
    browse_everything(&browser);
    browser_close(&browser);
}
