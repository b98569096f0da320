/*
 * One thread takes the bytes, so that the program that writes them is never kept waiting. The other
 * builds a trace of all that has come, again and again. That puts late events in their places.
 */
#include "viewer/follow.h"

static constexpr int POLL_MS = 50;
static constexpr int64_t SHORTEST_REST_US = 250'000;

/* After building a trace, rest this many times as long, to leave the cores to the program. */
static constexpr int64_t RESTS_PER_BUILD = 2;

struct follower {
    struct viewer *viewer;
    struct feed *feed;

    GMutex lock;     /* guards the rest */
    struct log *log; /* of the latest stream, or null */
    bool takes_bytes;
    bool has_news;
    bool is_closed;
    enum exit_code code;
};

static void close_log(struct follower *follower)
{
    if (follower->log && log_close(follower->log) != EXIT_DONE)
        follower->code = EXIT_DAMAGED;
}

static void index_pushed(struct follower *follower, enum evl_status status)
{
    struct log *log = follower->log;
    uint64_t events_before = log->scanner.health.events;
    while (status == EVL_OK)
        status = evl_index_extend(&log->index);
    follower->has_news |= log->scanner.health.events > events_before || status == EVL_END;
    follower->takes_bytes = status == EVL_AGAIN;
    if (status < 0) {
        print_warning("%s: %s", log->name, log->error.text);
        viewer_set_notice(follower->viewer, log->error.text);
    }
}

static void end_stream(struct follower *follower)
{
    if (!follower->takes_bytes)
        return;
    follower->log->source.push_ended = true;
    index_pushed(follower, EVL_OK);
}

static void take_bytes(struct follower *follower, struct evl_bytes bytes)
{
    if (!follower->log || follower->log->source.push_ended) {
        close_log(follower);
        follower->log = log_open_pushed(feed_name(follower->feed));
        follower->takes_bytes = true;
        viewer_set_notice(follower->viewer, nullptr);
    }
    if (follower->takes_bytes)
        index_pushed(follower, evl_source_push(&follower->log->source, bytes));
}

static void take_news(struct follower *follower, enum feed_news news, struct evl_bytes bytes)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&follower->lock);
    follower->is_closed = news == FEED_CLOSED;
    if (news == FEED_BYTES) {
        take_bytes(follower, bytes);
    } else if (news == FEED_END && follower->log) {
        end_stream(follower);
        follower->log->source.push_ended = true;
    } else if (news == FEED_NOTHING && follower->takes_bytes && feed_file(follower->feed) &&
               evl_scanner_is_at_end_marker(&follower->log->scanner)) {
        /* Nothing else tells that the writer of a file is done. */
        end_stream(follower);
    }
}

static void *read_feed(void *state)
{
    struct follower *follower = state;
    for (enum feed_news news = FEED_NOTHING;
         news != FEED_CLOSED && !viewer_is_stopping(follower->viewer);) {
        struct evl_bytes bytes = {};
        news = feed_next(follower->feed, POLL_MS, &bytes);
        take_news(follower, news, bytes);
    }
    return nullptr;
}

/* False once the feed has closed, and all of it is on show. */
static bool show_news(struct follower *follower)
{
    g_mutex_lock(&follower->lock);
    bool is_closed = follower->is_closed;
    bool is_due = follower->log && (follower->has_news || is_closed);
    struct log *snapshot = is_due ? log_snapshot(follower->log) : nullptr;
    follower->has_news = false;
    g_mutex_unlock(&follower->lock);
    if (snapshot)
        viewer_show(follower->viewer, snapshot, is_closed ? PHASE_READY : PHASE_FOLLOWING);
    else if (is_closed)
        viewer_set_notice(follower->viewer, "the source closed before it gave any bytes");
    return !is_closed;
}

enum exit_code follow_feed(struct viewer *viewer, struct feed *feed)
{
    struct follower follower = {viewer, feed};
    g_mutex_init(&follower.lock);
    viewer_show(viewer, nullptr, PHASE_FOLLOWING);
    GThread *reader = g_thread_new("feed", read_feed, &follower);
    for (int64_t due_us = 0; !viewer_is_stopping(viewer); g_usleep(POLL_MS * 1000UL)) {
        int64_t start_us = g_get_monotonic_time();
        if (start_us < due_us)
            continue;
        if (!show_news(&follower))
            break;
        int64_t end_us = g_get_monotonic_time();
        due_us = end_us + MAX(SHORTEST_REST_US, RESTS_PER_BUILD * (end_us - start_us));
    }
    g_thread_join(reader);
    close_log(&follower);
    g_mutex_clear(&follower.lock);
    return follower.code;
}
