/* A log that the program has open. If it cannot be read, these end the program with a message. */
#pragma once

#include "model/checkpoint.h"
#include "read/split.h"
#include "read/stream.h"
#include "support/message.h"
#include "support/prefetch.h"

/* Lets a server outlive a pass: one that fails, or is no longer wanted, just ends early. */
struct supervisor {
    bool (*wants_to_stop)(void *state); /* null if there is no supervisor */
    void *state;
};

static inline bool supervisor_says_stop(struct supervisor supervisor)
{
    return supervisor.wants_to_stop && supervisor.wants_to_stop(supervisor.state);
}

struct log {
    char *name; /* for messages */
    struct evl_error error;
    struct evl_source source;
    struct evl_scanner scanner;
    struct evl_index index;
    bool is_from_hp_file;
    bool hides_progress; /* set it while results go to the terminal */
    bool reads_little;   /* set it for passes that end too soon for a second thread to pay */
    bool has_told_of_mixed_runs;
    struct supervisor supervisor;
    struct log *origin; /* of a snapshot, which keeps it open */
};

/* Open a log to be read once, in file order. "-" is standard input. */
[[nodiscard]] struct log *log_open(const char *path);

/* The same for bytes that outlive it. */
[[nodiscard]] struct log *log_open_memory(const char *name, struct evl_bytes bytes);

/* A log whose bytes the caller pushes into its source, and whose index the caller extends. */
[[nodiscard]] struct log *log_open_pushed(const char *name);

/* Open a log and index it, to be read in time order any number of times. */
[[nodiscard]] struct log *log_open_sorted(const char *path);

/* The same, but a .hp file is taken too, as the eventlog of its censuses. */
[[nodiscard]] struct log *log_open_sorted_or_hp(const char *path);

/*
 * If a log that has not been read yet is a .hp file, put the eventlog of its censuses in its place.
 */
void log_take_hp_file(struct log *log);

/* Index a log that has not been read yet. `on_progress`, which may be null, is called often. */
void log_sort(struct log *log, void (*on_progress)(void *state), void *state);

/*
 * The part of a log that has been indexed so far, for passes on any thread. Each thread needs its
 * own copy of the struct.
 */
[[nodiscard]] struct log *log_snapshot(struct log *log);
void log_snapshot_free(struct log *snapshot);

/* Close it, and warn of whatever was wrong with it. The result is the exit code that this earns. */
enum exit_code log_close(struct log *log);

/* Pass on a status of the log's source or scanner. An error ends the program. */
enum evl_status log_check(const struct log *log, enum evl_status status);

/* The next events in file order: EVL_OK, EVL_END or, for a followed file, EVL_AGAIN. */
enum evl_status log_scan(struct log *log, struct evl_event *events, size_t room, size_t *count);

/* Scan the whole log into `first`. True if a second thread put the later events into `rest`. */
[[nodiscard]] bool log_scan_in_halves(struct log *log, evl_scan_step *step, void *first,
                                      void *rest);

/* A pass over a sorted log, in time order. */
struct pass {
    struct log *log;
    struct evl_stream *stream;
    const struct evl_batch *batch;
    size_t next;
};

struct pass pass_begin(struct log *log, struct evl_selection selection);
void pass_end(struct pass *pass);

/* A pass over the events with one id. */
struct pass pass_begin_with(struct log *log, enum evl_id id);

/* Null at the end. What either gives lasts until the next call. */
const struct evl_batch *pass_next_batch(struct pass *pass);

static inline const struct evl_event *pass_next(struct pass *pass)
{
    if (UNLIKELY(!pass->batch || pass->next == pass->batch->count) && !pass_next_batch(pass))
        return nullptr;
    const struct evl_event *event = &pass->batch->events[pass->next++];
    prefetch_after(event, pass->batch->events + pass->batch->count);
    return event;
}

/* A model of a sorted log, which log_run_model() feeds once its observers have been added. */
[[nodiscard]] struct model *log_new_model(const struct log *log, struct range range);
void log_run_model(struct log *log, struct model *model);

/* The same from a checkpoint, or from the start if it is null, and with no warning. */
void log_run_model_from(struct log *log, struct model *model, const struct checkpoint *checkpoint);

/* Once, if it joins logs of different runs. */
void log_warn_of_mixed_runs(struct log *log);
extern const char MIXED_RUNS_WARNING[];
