/*
 * The bytes of a log that is still being written: to a file, a FIFO, standard input or a socket.
 * They come as streams, each from a header on. A replaced file or a new connection starts another.
 */
#pragma once

#include "base/util.h"

enum feed_patience : uint8_t {
    FEED_AS_USUAL, /* a file or a socket is followed for ever, and a pipe to its end */
    FEED_ONCE,
    FEED_FOREVER, /* a FIFO waits for its next writer too */
};

enum feed_news : uint8_t {
    FEED_NOTHING, /* yet */
    FEED_BEGIN,   /* a stream begins, and its first bytes come next */
    FEED_BYTES,
    FEED_END,    /* the stream is over. A file's is only when the file is replaced or rewritten */
    FEED_CLOSED, /* no other will begin */
};

static constexpr size_t FEED_MOST_BYTES = 256 * KIB;

struct feed;

/*
 * `source` is a path, "-", "unix:PATH" or "[tcp:]HOST:PORT". One that is not there yet is waited
 * for, with a warning. One that can never be read ends the program, here or in feed_next().
 */
[[nodiscard]] struct feed *feed_open(const char *source, enum feed_patience patience);
void feed_close(struct feed *feed);

/* It waits for at most `timeout_ms`, and often less. The bytes last until the next call. */
enum feed_news feed_next(struct feed *feed, int timeout_ms, struct evl_bytes *bytes);

/* For messages. */
const char *feed_name(const struct feed *feed);

/* The path of a regular file, or null. */
const char *feed_file(const struct feed *feed);

/* Whether it is a socket, or a path that may yet become one. */
bool feed_may_be_socket(const struct feed *feed);

/* How many connections to a socket have been made so far. */
uint64_t feed_connections(const struct feed *feed);

/* Write a short message to the socket. False if there is no connection to take it. */
[[nodiscard]] bool feed_send(struct feed *feed, struct evl_bytes message);
