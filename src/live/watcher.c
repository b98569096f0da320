#include "live/watcher.h"

#include "log/problems.h"
#include "support/limits.h"
#include "support/message.h"

enum { BATCH_SIZE = 512 };

static void begin_run(struct watcher *watcher)
{
    if (watcher->vitals)
        return;
    watcher->vitals = vitals_new(&watcher->scanner, &watcher->options);
    watcher->runs++;
}

static void end_run(struct watcher *watcher, const char *path)
{
    uint64_t problems = watcher->scanner.health.problem_count;
    vitals_finish(watcher->vitals, problems == watcher->problems_before_run);
    watcher->on_run_end(watcher->state, watcher->vitals, path);
    g_clear_pointer(&watcher->vitals, vitals_free);
    watcher->problems_before_run = problems;
}

static void on_empty_block(void *state, uint16_t cap, uint64_t end_ns)
{
    struct watcher *watcher = state;
    begin_run(watcher);
    /* After a later header, only an event can show which run's clock this is. */
    if (watcher->headers_seen == 0 || watcher->headers_seen == watcher->scanner.health.streams)
        vitals_take_empty_block(watcher->vitals, cap, end_ns);
}

static void take(struct watcher *watcher, const struct evl_event *events, size_t count,
                 int64_t now_us)
{
    note_time(events->time_ns);
    if (UNLIKELY(watcher->headers_seen != watcher->scanner.health.streams)) {
        watcher->headers_seen = watcher->scanner.health.streams;
        /* A program that restarts its logging carries on its clock. */
        if (watcher->vitals && events->time_ns < watcher->vitals->scene.outline.span.to_ns / 2)
            end_run(watcher, nullptr);
        begin_run(watcher);
    }
    vitals_take(watcher->vitals, events, count, now_us);
}

static void refuse_stream(struct watcher *watcher)
{
    const char *name = feed_name(watcher->feed);
    bool has_no_header = watcher->source.position >= STREAM_START_SIZE &&
                         !watcher->source.push_ended &&
                         memcmp(watcher->start, EVL_HEADER_MAGIC, strlen("hdrb")) != 0;
    const char *advice = "\nIf it is compressed, unpack it into `evlog watch -`. If it begins in "
                         "mid-run, name an earlier log of the program with --header.";
    if (watcher->runs == 0 && !watcher->source.push_ended)
        fail("%s: %s%s", name, watcher->error.text, has_no_header ? advice : "");
    print_warning("%s: %s", name, watcher->error.text);
    watcher->stage = STREAM_REFUSED;
}

static void scan(struct watcher *watcher)
{
    int64_t now_us = g_get_monotonic_time();
    struct evl_event events[BATCH_SIZE];
    size_t count;
    enum evl_status status;
    while ((status = evl_scanner_next(&watcher->scanner, events, BATCH_SIZE, &count)) == EVL_OK)
        take(watcher, events, count, now_us);
    if (status < 0)
        refuse_stream(watcher);
    else if (watcher->scanner.health.streams > 0)
        begin_run(watcher);
}

static void tell_problems(struct watcher *watcher)
{
    const struct evl_health *health = &watcher->scanner.health;
    const char *name = feed_name(watcher->feed);
    for (; watcher->problems_told < min_u64(health->problem_count, EVL_MAX_PROBLEMS);
         watcher->problems_told++) {
        const struct evl_problem *problem = &health->problems[watcher->problems_told];
        warn_of_problem(name, problem, watcher->source.push_ended ? health->bytes : UINT64_MAX);
        watcher->found_damage |= problem->kind != EVL_PROBLEM_CUT;
    }
    if (watcher->vitals && watcher->vitals->late_events > 0 && !watcher->has_told_of_lateness) {
        watcher->has_told_of_lateness = true;
        print_warning("%s: some events came too late to be put in time order\n"
                      "They count in the totals, but not fully in threads, spans and findings.\n"
                      "Raise --wait and --hold, or run the program with +RTS "
                      "--eventlog-flush-interval=1 (GHC 9.2 or later).",
                      name);
    }
}

static void push(struct watcher *watcher, struct evl_bytes bytes)
{
    if (watcher->copies)
        copies_write(watcher->copies, bytes);
    if (watcher->stage != STREAM_SCANNING)
        return;
    if (watcher->vitals)
        vitals_make_room(watcher->vitals, bytes.size);
    if (evl_source_push(&watcher->source, bytes) < 0)
        fail("%s: %s", feed_name(watcher->feed), watcher->error.text);
    scan(watcher);
    tell_problems(watcher);
}

/* A reader that joins a pipe late, or a file that was rotated, starts anywhere in a block. */
static void lend_header(struct watcher *watcher)
{
    print_warning(
        "%s: it begins in mid-run, with no header\nReading starts at its first whole block.",
        feed_name(watcher->feed));
    push(watcher, watcher->header);
    evl_scanner_find_block(&watcher->scanner);
    watcher->problems_told = 1;
    watcher->starts_file = false;
}

static void begin_scanning(struct watcher *watcher)
{
    note_log(feed_name(watcher->feed));
    watcher->stage = STREAM_SCANNING;
    watcher->error = (struct evl_error){};
    watcher->headers_seen = watcher->problems_told = watcher->problems_before_run = 0;
    watcher->runs_before_stream = watcher->runs;
    evl_source_open_push(&watcher->source, &watcher->error);
    note_memory_advice("Allow it more memory, or give --hold a smaller size.");
    if (evl_source_keep_last(&watcher->source, watcher->held_size) < 0)
        fail_for_memory();
    evl_scanner_init(&watcher->scanner, &watcher->source);
    watcher->scanner.on_empty_block = on_empty_block;
    watcher->scanner.listener = watcher;

    struct evl_bytes start = {watcher->start, watcher->start_size};
    if (watcher->header.data && start.size == STREAM_START_SIZE &&
        !memmem(start.data, start.size, EVL_HEADER_MAGIC, EVL_HEADER_MAGIC_SIZE))
        lend_header(watcher);
    push(watcher, start);
}

static void take_bytes(struct watcher *watcher, struct evl_bytes bytes)
{
    if (watcher->stage == STREAM_NONE) {
        watcher->stage = STREAM_STARTING;
        watcher->start_size = 0;
    }
    if (watcher->stage == STREAM_STARTING) {
        size_t size = min_u64(bytes.size, STREAM_START_SIZE - watcher->start_size);
        memcpy(watcher->start + watcher->start_size, bytes.data, size);
        watcher->start_size += size;
        bytes = bytes_after(bytes, size);
        if (watcher->start_size == STREAM_START_SIZE)
            begin_scanning(watcher);
    }
    if (bytes.size > 0)
        push(watcher, bytes);
}

/* A file that is followed may be rewritten at any moment, so only one read once will do. */
static const char *path_of_run(const struct watcher *watcher, bool is_at_end_marker)
{
    if (watcher->runs > watcher->runs_before_stream + 1)
        return nullptr;
    if (watcher->copies)
        return watcher->copies->has_failed ? nullptr : watcher->copies->path;
    return watcher->is_once && watcher->starts_file && is_at_end_marker ? feed_file(watcher->feed)
                                                                        : nullptr;
}

static void end_stream(struct watcher *watcher, bool is_interrupted)
{
    if (watcher->stage == STREAM_STARTING)
        begin_scanning(watcher);
    if (watcher->stage == STREAM_NONE)
        return;
    bool is_at_end_marker = evl_scanner_is_at_end_marker(&watcher->scanner);
    watcher->source.push_ended = true;
    if (watcher->stage == STREAM_SCANNING)
        scan(watcher);
    if (!is_interrupted)
        tell_problems(watcher);
    if (watcher->copies)
        copies_end_stream(watcher->copies);
    if (watcher->vitals) {
        end_run(watcher, path_of_run(watcher, is_at_end_marker));
        const struct evl_header *header = watcher->scanner.place.frame.header;
        bytes_free(watcher->header);
        watcher->header = bytes_copy((struct evl_bytes){header->bytes, header->size});
    }
    evl_scanner_free(&watcher->scanner);
    evl_source_close(&watcher->source);
    watcher->stage = STREAM_NONE;
    watcher->starts_file = false;
}

bool watcher_step(struct watcher *watcher, int timeout_ms)
{
    struct evl_bytes bytes;
    switch (feed_next(watcher->feed, timeout_ms, &bytes)) {
    case FEED_BEGIN:
        watcher->starts_file = feed_file(watcher->feed) != nullptr;
        return true;
    case FEED_BYTES:
        take_bytes(watcher, bytes);
        return true;
    case FEED_END:
        end_stream(watcher, false);
        return true;
    case FEED_NOTHING:
        /* Nothing else tells that the writer of a file is done. */
        if (watcher->stage != STREAM_SCANNING || !feed_file(watcher->feed) ||
            !evl_scanner_is_at_end_marker(&watcher->scanner))
            return true;
        end_stream(watcher, false);
        return !watcher->is_once;
    case FEED_CLOSED:
        return false;
    }
    unreachable();
}

void watcher_stop(struct watcher *watcher)
{
    end_stream(watcher, true);
    bytes_free(watcher->header);
}
