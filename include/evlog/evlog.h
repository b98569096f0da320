/*
 * libevlog: read GHC eventlogs.
 *
 * The library never prints or exits, and has no global state. A reader belongs to one thread at a
 * time; different readers are independent.
 */
#ifndef EVLOG_EVLOG_H
#define EVLOG_EVLOG_H

#include <evlog/events.h>

#ifdef __cplusplus
extern "C" {
#endif

enum evl_status : int {
    EVL_OK = 0,
    EVL_END = 1,           /**< there are no more events */
    EVL_AGAIN = 2,         /**< a pushed or followed log has no whole event yet */
    EVL_ERROR_IO = -1,     /**< the system refused to open, read or spool the log */
    EVL_ERROR_FORMAT = -2, /**< it is no eventlog, or its header is unusable */
    EVL_ERROR_MEMORY = -3,
    EVL_ERROR_USAGE = -4, /**< the call does not fit this reader, or an option is unknown */
    EVL_ERROR_LOSS = -5,  /**< the writer could not record all that was posted */
};

typedef struct evl_reader evl_reader;

/** Set `size`, and leave the members that you do not need at zero. A null pointer is all zeros. */
struct evl_reader_options {
    size_t size; /**< sizeof(struct evl_reader_options) */

    /**
     * Sort by time, keeping file order among equal times. The first event then comes only when the
     * input has ended. Input that cannot be read twice is spooled to an unlinked file in $TMPDIR.
     */
    bool time_order;

    /** The file is still growing: at its end the reader gives EVL_AGAIN, and never EVL_END. */
    bool follow;
};

/*
 * The first three unpack gzip, xz, zstd and bzip2. All four return null only when memory has run
 * out: any other failure is the result of the reader's first call.
 */

[[nodiscard]] EVL_API evl_reader *evl_reader_open_file(const char *path,
                                                       const struct evl_reader_options *options);

/** Read a blocking descriptor from its current position. It stays yours to close, afterwards. */
[[nodiscard]] EVL_API evl_reader *evl_reader_open_fd(int fd,
                                                     const struct evl_reader_options *options);

/** The bytes must outlive the reader. */
[[nodiscard]] EVL_API evl_reader *evl_reader_open_memory(const void *data, size_t size,
                                                         const struct evl_reader_options *options);

/** A reader for uncompressed bytes that you hand to evl_reader_push() as they arrive. */
[[nodiscard]] EVL_API evl_reader *evl_reader_open_push(const struct evl_reader_options *options);

/** Null is allowed. */
EVL_API void evl_reader_close(evl_reader *reader);

/** Append a copy of these bytes. Memory stays small if you read until EVL_AGAIN between pushes. */
[[nodiscard]] EVL_API enum evl_status evl_reader_push(evl_reader *reader, const void *data,
                                                      size_t size);

/** Say that no more bytes will be pushed. */
[[nodiscard]] EVL_API enum evl_status evl_reader_push_end(evl_reader *reader);

/**
 * Read the next event. Its payload belongs to the reader, and lasts until the next call of this
 * function. Block markers are not events: they become the events' `cap`.
 *
 * A log that is cut short or damaged is no error. Its sound events are returned, and
 * evl_reader_health() tells what happened to the rest.
 *
 * @return EVL_OK with `*event` filled in; EVL_END; EVL_AGAIN; or a negative status, which
 *         evl_reader_error() explains, and which every later call returns too.
 */
[[nodiscard]] EVL_API enum evl_status evl_reader_next(evl_reader *reader, struct evl_event *event);

/** One line that explains the reader's negative status, or "". It lasts as long as the reader. */
EVL_API const char *evl_reader_error(const evl_reader *reader);

/**
 * The types that the headers read so far declare, in their order, and null past the last. Where
 * logs are joined end to end, each wire id is listed once, as it was first declared.
 */
EVL_API const struct evl_type *evl_reader_type(const evl_reader *reader, size_t index);

enum evl_problem_kind : uint8_t {
    EVL_PROBLEM_CUT,       /**< a stream stops without its end marker */
    EVL_PROBLEM_DAMAGE,    /**< bytes that are no events were skipped, up to the next sound block */
    EVL_PROBLEM_ZEROS,     /**< the same, and they were all zero, as a crash leaves them */
    EVL_PROBLEM_UNPACKING, /**< the compressed data is cut short or damaged */
};

struct evl_problem {
    enum evl_problem_kind kind;
    uint16_t cap;           /**< of the block that it is in, or EVL_NO_CAP */
    uint64_t offset;        /**< of the first byte that was not used */
    uint64_t skipped_bytes; /**< for a cut, those of the unfinished event */
    uint64_t events_before;
    uint64_t time_ns; /**< of the event before it in the file, if there is one */
};

enum { EVL_MAX_PROBLEMS = 16 };

/** What the reader has found out about the log so far. It is final after EVL_END. */
struct evl_health {
    bool complete; /**< it was read to its end marker, without a problem */
    uint64_t bytes;
    uint64_t events;
    uint64_t blocks;
    uint64_t streams;       /**< headers: more than one if logs were joined end to end */
    uint64_t damaged_bytes; /**< skipped in all, not counting an unfinished last event */
    uint64_t damaged_places;
    uint64_t problem_count; /**< all of them, of which `problems` has the first */
    struct evl_problem problems[EVL_MAX_PROBLEMS];
};

/** It lasts as long as the reader. */
EVL_API const struct evl_health *evl_reader_health(const evl_reader *reader);

/** The library's version, such as "0.1.0". */
EVL_API const char *evl_library_version(void);

#ifdef __cplusplus
}
#endif

#endif
