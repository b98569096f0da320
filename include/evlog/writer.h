/*
 * libevlog-writer: let a runtime or a scheduler write a GHC eventlog.
 *
 *     evl_trace_start_file("app.eventlog", nullptr);
 *     evl_trace_announce(&(struct evl_process){.runtime = "my-runtime 1.0", .arguments = argv});
 *     evl_cap_add(0);
 *     EVL_POST(create_thread, 0, thread);
 *     EVL_POST(thread_label, 0, thread, evl_text("worker"));
 *     evl_trace_shutdown();
 *
 * A process has one trace. Only one OS thread at a time may post on a cap; everything else may be
 * called from any thread at any time, but not from a signal handler or a sink's callback. The
 * library never exits, and prints only the lines that were asked for.
 *
 * With EVL_NO_TRACING defined, every call compiles to nothing and no library is needed.
 */
#ifndef EVLOG_WRITER_H
#define EVLOG_WRITER_H

#include <evlog/encoding.h>
#include <evlog/evlog.h>

#ifdef __cplusplus
extern "C" {
#endif

/* EVL_OR() gives the result that a function has when tracing is compiled out. */
#ifdef EVL_NO_TRACING
#define EVL_TRACE_API static inline
#define EVL_OR(...)                                                                                \
    {                                                                                              \
        return __VA_ARGS__;                                                                        \
    }                                                                                              \
    static_assert(true)
#else
#define EVL_TRACE_API EVL_API
#define EVL_OR(...)
#endif
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-parameter"
/* As with stat(), some functions have the name of a struct, which g++ warns of. */
#pragma GCC diagnostic ignored "-Wshadow"

/* NOLINTBEGIN(misc-unused-parameters): they are, when tracing is compiled out */

/* Starting and stopping */

/** Set `size`, and leave the members that you do not need at zero. A null pointer is all zeros. */
struct evl_trace_options {
    size_t size; /**< sizeof(struct evl_trace_options) */

    /**
     * The letters that would follow GHC's -l, such as "f" or "-au". They change the starting set,
     * which is "sgpu". "t" adds times to the lines on stderr.
     */
    const char *classes;

    /** If it is not 0, a thread of the library flushes every buffer this often. */
    uint64_t flush_interval_ns;

    /** Print the lines of GHC's +RTS -v as well as writing the log. */
    bool also_stderr;
};

/** Where a log goes, with the layout of GHC's EventLogWriter. The calls never overlap. */
struct evl_sink {
    /** Before the header. May be null. */
    void (*init)(void);
    /** The header, a whole block, or the end marker. It must take all of it, or none and fail. */
    bool (*write)(void *data, size_t size);
    /** Empty the sink's own buffers. May be null. */
    void (*flush)(void);
    /** After the end marker. May be null. */
    void (*stop)(void);
};

/*
 * Each of these starts a complete log, which opens with the caps, the capsets and the process as
 * they stand. They give EVL_OK, or a negative status that evl_trace_error() explains.
 */

/** The file is created, or emptied. */
EVL_TRACE_API enum evl_status evl_trace_start_file(const char *path,
                                                   const struct evl_trace_options *options)
    EVL_OR(EVL_OK);

/** The descriptor stays yours to close, after the trace has stopped. */
EVL_TRACE_API enum evl_status evl_trace_start_fd(int fd, const struct evl_trace_options *options)
    EVL_OR(EVL_OK);

/** The struct is copied. */
EVL_TRACE_API enum evl_status evl_trace_start_sink(const struct evl_sink *sink,
                                                   const struct evl_trace_options *options)
    EVL_OR(EVL_OK);

/** Only the lines of GHC's +RTS -v, and no log. */
EVL_TRACE_API enum evl_status evl_trace_start_stderr(const struct evl_trace_options *options)
    EVL_OR(EVL_OK);

/** Hand every buffer to the sink. EVL_ERROR_LOSS if this log has lost anything so far. */
EVL_TRACE_API enum evl_status evl_trace_flush(void) EVL_OR(EVL_OK);

/**
 * Flush, and end the log. Caps and capsets remain for the next start, and other threads may go on
 * posting. The child of a fork() begins in this state, and never touches its parent's log.
 */
EVL_TRACE_API enum evl_status evl_trace_stop(void) EVL_OR(EVL_OK);

/**
 * Remove the caps from their sets, delete both, stop, and free all memory. No other thread may be
 * posting. The result is that of evl_trace_stop().
 */
EVL_TRACE_API enum evl_status evl_trace_shutdown(void) EVL_OR(EVL_OK);

/** One line on this thread's last negative status. It lasts until the thread's next one. */
EVL_TRACE_API const char *evl_trace_error(void) EVL_OR("");

/** Why a posted event is not in the log. */
enum evl_loss : uint8_t {
    EVL_LOSS_OVERSIZED, /**< its payload would pass EVL_MAX_PAYLOAD_SIZE */
    EVL_LOSS_MISPLACED, /**< its cap was never added, or its type cannot be posted */
    EVL_LOSS_UNWRITTEN, /**< the sink refused its block */
    EVL_LOSS_COUNT,
};

/** How many events the current log, or the one that has just stopped, lost for this reason. */
EVL_TRACE_API uint64_t evl_trace_lost(enum evl_loss reason) EVL_OR(0);

/** Now, on the log's clock: CLOCK_MONOTONIC, counted from the first use of the library. */
EVL_TRACE_API uint64_t evl_trace_now(void) EVL_OR(0);

/* Caps, capsets and the process. These work whether or not a trace is running. */

/** Give a cap its buffer. Viewers expect the numbers 0, 1, 2 and so on. */
EVL_TRACE_API enum evl_status evl_cap_add(uint16_t cap) EVL_OR(EVL_OK);

/** This also flushes the cap's buffer. */
EVL_TRACE_API enum evl_status evl_cap_disable(uint16_t cap) EVL_OR(EVL_OK);
EVL_TRACE_API enum evl_status evl_cap_enable(uint16_t cap) EVL_OR(EVL_OK);

/** The capsets of evl_trace_announce(), numbered as in GHC. Heap events name the first. */
enum : uint32_t { EVL_PROCESS_CAPSET = 0, EVL_CLOCK_CAPSET = 1 };

EVL_TRACE_API enum evl_status evl_capset_create(uint32_t capset, enum evl_capset_type type)
    EVL_OR(EVL_OK);

/** Any caps that it still has are removed from it first. */
EVL_TRACE_API enum evl_status evl_capset_delete(uint32_t capset) EVL_OR(EVL_OK);
EVL_TRACE_API enum evl_status evl_capset_assign_cap(uint32_t capset, uint16_t cap) EVL_OR(EVL_OK);
EVL_TRACE_API enum evl_status evl_capset_remove_cap(uint32_t capset, uint16_t cap) EVL_OR(EVL_OK);

/** A null member is not written. A list ends with null, and keeps the strings that fit an event. */
struct evl_process {
    const char *runtime; /**< its name and version */
    char *const *arguments;
    char *const *environment; /**< pass `environ` only if the log may hold its secrets */
};

/**
 * Create the process's two capsets, which take every cap now and later, and post a copy of these
 * details with the pid, the parent's pid and the wall-clock time.
 */
EVL_TRACE_API enum evl_status evl_trace_announce(const struct evl_process *process) EVL_OR(EVL_OK);

/* Posting */

/**
 * Post an event by its name in <evlog/events.def>. The arguments are the cap, if the event's home
 * is a cap, and then its fields. EVL_NO_CAP sends a cap's event to the global buffer.
 *
 * They are evaluated only if the event's class is on or a probe is attached. This calls the typed
 * function evl_post_NAME(), which you may also call yourself.
 */
#define EVL_POST(name, ...) (EVL_IS_WANTED(name) ? evl_post_##name(__VA_ARGS__) : (void)0)

/** Whether posting such an event would do anything. */
#define EVL_IS_WANTED(name) evl_class_is_wanted((enum evl_class)EVL_CLASS_OF_##name)

/** Post an event whose type is known only at run time, with a value for each of its fields. */
EVL_TRACE_API void evl_post_values(uint16_t cap, enum evl_id id, const struct evl_value *values)
    EVL_OR();

/** Any bytes, as a field. */
static inline struct evl_bytes evl_data(const void *data, size_t size)
{
    struct evl_bytes bytes = {(const uint8_t *)data, size};
    return bytes;
}

/** A C string, as a field. Null is the empty text. */
static inline struct evl_bytes evl_text(const char *string)
{
    return evl_data(string, string ? strlen(string) : 0);
}

/** Cost centres, innermost first, as a field. `room` holds it, and takes as many as the ids. */
static inline struct evl_bytes evl_stack(uint32_t *room, const uint32_t *ids, size_t depth)
{
    for (size_t i = 0; i < depth; i++)
        evl_put_COST_CENTRE((uint8_t *)&room[i], ids[i]);
    return evl_data(room, depth * sizeof *room);
}

#include <evlog/posting.h>

/* NOLINTEND(misc-unused-parameters) */
#pragma GCC diagnostic pop
#undef EVL_TRACE_API
#undef EVL_OR

#ifdef __cplusplus
}
#endif

#endif
