#include "live/feed.h"

#include "base/file.h"
#include "base/platform.h"
#include "live/dial.h"
#include "support/message.h"
#include "support/text.h"
#include "support/units.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

/* POSIX has no way to wait for a file to grow. */
static constexpr int LOOK_AGAIN_MS = 50;

static constexpr int64_t FIRST_RETRY_US = 25'000;
static constexpr int64_t LONGEST_RETRY_US = 1'000'000;
static constexpr int64_t CONNECT_TIMEOUT_US = 5'000'000;

/* The program stands still while its pipe is full, so let the pipe take as much as it may. */
static constexpr int PIPE_SIZE = MIB;

/* Of a file's last bytes, which show whether it is still the same log. */
static constexpr size_t WITNESS_SIZE = 256;

enum kind : uint8_t { KIND_UNKNOWN, KIND_FILE, KIND_FIFO, KIND_STDIN, KIND_UNIX, KIND_TCP };

struct feed {
    char *name;
    char *path, *host, *port;
    enum feed_patience patience;
    enum kind kind;

    int fd;
    bool is_connecting, is_in_stream, is_closed, has_warned;
    size_t attempts; /* since the last stream */
    int64_t retry_us, give_up_us;
    uint64_t connections;

    uint64_t position;
    uint8_t witness[WITNESS_SIZE];
    struct evl_bytes unread;
    uint8_t buffer[WITNESS_SIZE + FEED_MOST_BYTES];
};

static bool take_tcp_address(struct feed *feed, const char *address)
{
    g_auto(GStrv) parts =
        g_regex_split_simple("^(?|\\[([^/]+)\\]|([^/:]*)):(\\d{1,5})\\z", address, G_REGEX_RAW, 0);
    uint64_t port;
    if (g_strv_length(parts) < 3 || !parse_count(parts[2], &port) || port == 0 || port > UINT16_MAX)
        return false;
    feed->kind = KIND_TCP;
    feed->host = g_strdup(*parts[1] ? parts[1] : "localhost");
    feed->port = g_strdup(parts[2]);
    return true;
}

static void take_source(struct feed *feed, const char *source)
{
    bool exists = access(source, F_OK) == 0;
    if (strcmp(source, "-") == 0) {
        if (isatty(STDIN_FILENO))
            fail_usage("standard input is a terminal\nName a file or a socket, or pipe a log in.");
        feed->kind = KIND_STDIN;
        feed->fd = STDIN_FILENO;
    } else if (!exists && g_str_has_prefix(source, "unix:")) {
        feed->kind = KIND_UNIX;
        feed->path = g_strdup(source + strlen("unix:"));
    } else if (!exists && g_str_has_prefix(source, "tcp:")) {
        const char *address =
            source + strlen(g_str_has_prefix(source, "tcp://") ? "tcp://" : "tcp:");
        if (!take_tcp_address(feed, address))
            fail_usage("%s is no TCP address\nWrite it like tcp:localhost:4242.", source);
    } else if (exists || !take_tcp_address(feed, source)) {
        feed->path = g_strdup(source);
    }
}

static bool is_socket(const struct feed *feed)
{
    return feed->kind == KIND_UNIX || feed->kind == KIND_TCP;
}

static void hang_up(struct feed *feed)
{
    if (feed->fd >= 0 && feed->kind != KIND_STDIN)
        close(feed->fd);
    feed->fd = -1;
    feed->is_connecting = false;
    feed->position = 0;
}

static void retry_later(struct feed *feed, const char *failure)
{
    constexpr size_t most_doublings = 8;
    hang_up(feed);
    /* One address of a name may refuse while the next would not. */
    if (failure && !feed->has_warned && feed->attempts >= (feed->kind == KIND_TCP ? 2 : 0)) {
        print_warning("%s: %s\nWaiting for it. Start the program, or press Ctrl-C.", feed->name,
                      failure);
        feed->has_warned = true;
    }
    int64_t delay_us = FIRST_RETRY_US << min_u64(feed->attempts++, most_doublings);
    feed->retry_us =
        g_get_monotonic_time() + (is_socket(feed) ? MIN(delay_us, LONGEST_RETRY_US) : 0);
}

static void connect_socket(struct feed *feed)
{
    const char *failure = nullptr;
    feed->fd = feed->kind == KIND_TCP ? dial_tcp(feed->host, feed->port, feed->attempts, &failure)
                                      : dial_unix(feed->path, &failure);
    feed->is_connecting = true;
    feed->give_up_us = g_get_monotonic_time() + CONNECT_TIMEOUT_US;
    if (feed->fd < 0)
        retry_later(feed, failure);
}

static void open_path(struct feed *feed)
{
    struct stat status;
    if (stat(feed->path, &status) == 0 && S_ISSOCK(status.st_mode)) {
        feed->kind = KIND_UNIX;
        return;
    }
    feed->fd = open(feed->path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (feed->fd < 0 && errno == ENOENT) {
        retry_later(feed, "there is no such file");
        return;
    }
    if (feed->fd < 0 || fstat(feed->fd, &status) != 0)
        fail("%s: cannot open it: %s", feed->name, strerror(errno));
    if (!S_ISREG(status.st_mode) && !S_ISFIFO(status.st_mode))
        fail("%s: this is a %s; name an eventlog, a FIFO or a socket", feed->name,
             S_ISDIR(status.st_mode) ? "directory" : "device");
    feed->kind = S_ISREG(status.st_mode) ? KIND_FILE : KIND_FIFO;
    if (feed->kind == KIND_FIFO)
        evl_widen_pipe(feed->fd, PIPE_SIZE);
}

struct feed *feed_open(const char *source, enum feed_patience patience)
{
    struct feed *feed = g_new0(struct feed, 1);
    feed->name = text_for_terminal(bytes_of(strcmp(source, "-") == 0 ? "standard input" : source));
    feed->patience = patience;
    feed->fd = -1;
    take_source(feed, source);
    if (feed->kind == KIND_STDIN)
        evl_widen_pipe(feed->fd, PIPE_SIZE);
    if (feed->kind == KIND_UNKNOWN)
        open_path(feed);
    return feed;
}

void feed_close(struct feed *feed)
{
    hang_up(feed);
    g_free(feed->name);
    g_free(feed->path);
    g_free(feed->host);
    g_free(feed->port);
    g_free(feed);
}

static bool is_ready(int fd, short events, int timeout_ms)
{
    return poll(&(struct pollfd){.fd = fd, .events = events}, 1, timeout_ms) > 0;
}

static enum feed_news rest(int timeout_ms)
{
    poll(nullptr, 0, MIN(timeout_ms, LOOK_AGAIN_MS));
    return FEED_NOTHING;
}

static enum feed_news end_stream(struct feed *feed)
{
    if (!feed->is_in_stream)
        return FEED_NOTHING;
    feed->is_in_stream = feed->has_warned = false;
    feed->is_closed |=
        feed->patience == FEED_ONCE || (feed->kind == KIND_FIFO && feed->patience == FEED_AS_USUAL);
    return FEED_END;
}

static enum feed_news offer(struct feed *feed, struct evl_bytes bytes)
{
    feed->unread = bytes;
    feed->position += bytes.size;
    if (feed->is_in_stream)
        return FEED_BYTES;
    feed->is_in_stream = true;
    feed->attempts = 0;
    return FEED_BEGIN;
}

/* A file that was only removed may still be written to. */
static bool is_replaced(const struct feed *feed)
{
    struct stat named, open;
    return stat(feed->path, &named) == 0 && fstat(feed->fd, &open) == 0 &&
           (named.st_dev != open.st_dev || named.st_ino != open.st_ino);
}

/* A restarted program truncates its log, and can write past the old end between two looks. */
static enum feed_news read_file(struct feed *feed, int timeout_ms)
{
    size_t known = min_u64(feed->position, WITNESS_SIZE);
    bool was_replaced = is_replaced(feed);
    ssize_t got =
        evl_read_all_at(feed->fd, feed->buffer, known + FEED_MOST_BYTES, feed->position - known);
    if (got < 0)
        fail("%s: cannot read it: %s", feed->name, strerror(errno));
    size_t size = (size_t)got;
    if (size < known || memcmp(feed->buffer, feed->witness, known) != 0 ||
        (size == known && was_replaced)) {
        hang_up(feed);
        return end_stream(feed);
    }
    if (size == known)
        return rest(timeout_ms);
    size_t kept = min_u64(size, WITNESS_SIZE);
    memcpy(feed->witness, feed->buffer + size - kept, kept);
    return offer(feed, (struct evl_bytes){feed->buffer + known, size - known});
}

/* It stays open, since a writer may be just about to come. */
static enum feed_news wait_for_writer(struct feed *feed, int timeout_ms)
{
    if (feed->is_in_stream)
        return end_stream(feed);
    if (is_replaced(feed))
        hang_up(feed);
    return rest(timeout_ms);
}

static enum feed_news read_pipe(struct feed *feed, int timeout_ms)
{
    if (!is_ready(feed->fd, POLLIN, timeout_ms))
        return feed->kind == KIND_FIFO && !feed->is_in_stream ? wait_for_writer(feed, 0)
                                                              : FEED_NOTHING;
    ssize_t got = read(feed->fd, feed->buffer, FEED_MOST_BYTES);
    if (got > 0)
        return offer(feed, (struct evl_bytes){feed->buffer, (size_t)got});
    if (got < 0 && (errno == EINTR || errno == EAGAIN))
        return FEED_NOTHING;
    if (got < 0 && !is_socket(feed))
        fail("%s: cannot read it: %s", feed->name, strerror(errno));
    if (feed->kind == KIND_FIFO)
        return wait_for_writer(feed, timeout_ms);
    feed->is_closed = feed->kind == KIND_STDIN;
    bool was_silent = is_socket(feed) && !feed->is_in_stream;
    retry_later(feed, was_silent ? "it hung up without sending a log" : nullptr);
    return end_stream(feed);
}

static void finish_connecting(struct feed *feed, int timeout_ms)
{
    if (!is_ready(feed->fd, POLLOUT, timeout_ms)) {
        if (g_get_monotonic_time() > feed->give_up_us)
            retry_later(feed, g_strerror(ETIMEDOUT));
        return;
    }
    const char *failure = dial_failure(feed->fd);
    feed->is_connecting = false;
    if (failure)
        retry_later(feed, failure);
    else
        feed->connections++;
}

static enum feed_news look(struct feed *feed, int timeout_ms)
{
    if (feed->is_closed)
        return FEED_CLOSED;
    if (feed->fd < 0 && g_get_monotonic_time() >= feed->retry_us)
        (is_socket(feed) ? connect_socket : open_path)(feed);
    if (feed->fd < 0)
        return rest(timeout_ms);
    if (feed->is_connecting) {
        finish_connecting(feed, timeout_ms);
        return FEED_NOTHING;
    }
    return feed->kind == KIND_FILE ? read_file(feed, timeout_ms) : read_pipe(feed, timeout_ms);
}

enum feed_news feed_next(struct feed *feed, int timeout_ms, struct evl_bytes *bytes)
{
    enum feed_news news = feed->unread.size > 0 ? FEED_BYTES : look(feed, timeout_ms);
    *bytes = (struct evl_bytes){};
    if (news == FEED_BYTES) {
        *bytes = feed->unread;
        feed->unread.size = 0;
    }
    return news;
}

const char *feed_name(const struct feed *feed)
{
    return feed->name;
}

const char *feed_file(const struct feed *feed)
{
    return feed->kind == KIND_FILE ? feed->path : nullptr;
}

bool feed_may_be_socket(const struct feed *feed)
{
    return is_socket(feed) || feed->kind == KIND_UNKNOWN;
}

uint64_t feed_connections(const struct feed *feed)
{
    return feed->connections;
}

bool feed_send(struct feed *feed, struct evl_bytes message)
{
    return is_socket(feed) && feed->fd >= 0 && !feed->is_connecting &&
           send(feed->fd, message.data, message.size, MSG_NOSIGNAL) == (ssize_t)message.size;
}
