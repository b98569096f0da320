/*
 * Events to facts. What each cap and thread is doing, and what a collection is, are decided here
 * and nowhere else. Feed it events in time order, from the start of the log or from a checkpoint.
 */
#pragma once

#include "model/thread_table.h"

enum { MODEL_MAX_OBSERVERS = 16 };

/* What is known of a log before its events are fed. */
struct log_outline {
    struct range span;     /* from its first event to its last */
    struct evl_id_set ids; /* that it has events of */
    bool is_complete;
    const uint64_t *cap_latest_ns; /* by cap number: the time of its last event, or 0 */
    size_t cap_count;
};

/* Whether a log with these events shows its runtime's start. */
static inline bool has_start_up(const struct evl_id_set *ids)
{
    return evl_id_set_has(ids, EVL_CAP_CREATE) || evl_id_set_has(ids, EVL_STARTUP);
}

struct listeners {
    size_t count;
    struct {
        const struct observer *observer;
        void *state;
    } items[MODEL_MAX_OBSERVERS];
};

struct model {
    struct log_outline outline;
    struct range range; /* as it was asked for */
    bool reads_to_end;  /* an observer needs the ends of things that outlast the range */
    uint64_t now_ns;

    GPtrArray *processes;
    GPtrArray *caps;
    struct cap **caps_by_number;
    size_t cap_number_limit;
    struct thread_table threads;
    uint32_t first_created; /* the id of the first thread whose creation is in the log */
    bool saw_start_up;      /* running totals start from zero */
    uint64_t next_loss_ns;  /* when the next cap's events stop, in a log that is not complete */

    uint32_t enabled_caps;
    uint32_t threads_in[THREAD_STATE_COUNT + 1];
    size_t open_spans;

    struct {
        struct listeners cap_interval, thread_new, thread_gone, collection, sync_pause, heap_sample,
            spark_sample, spark, event, save, resume, finish;
        struct listeners thread_change[THREAD_STATE_COUNT]; /* by the state that ends */
    } on;
    uint16_t event_listeners[EVL_ID_COUNT]; /* a bit for each of `on.event` */
};

[[nodiscard]] struct model *model_new(const struct log_outline *outline, struct range range);
void model_free(struct model *model);

/* These two come before the first event. `state` is passed to each of the observer's functions. */
void model_observe(struct model *model, const struct observer *observer, void *state);

/* Give each thread some bytes, which start as zeros. The result is for thread_slot(). */
size_t model_add_thread_slot(struct model *model, size_t size);

static inline void *thread_slot(struct thread *thread, size_t slot)
{
    return thread->slots + slot;
}

/* False once later events can change nothing in the range. */
bool model_feed(struct model *model, const struct evl_event *events, size_t count);
void model_finish(struct model *model);

/* The part of the range that the log covers. */
static inline struct range model_span(const struct model *model)
{
    return (struct range){range_clamp(model->range, model->outline.span.from_ns),
                          range_clamp(model->range, model->outline.span.to_ns)};
}

static inline bool model_in_range(const struct model *model)
{
    return range_has(model->range, model->now_ns);
}

static inline bool model_has(const struct model *model, enum evl_id id)
{
    return evl_id_set_has(&model->outline.ids, id);
}

/* The cap with this number, or null if the log has not mentioned it. */
static inline struct cap *model_cap(const struct model *model, uint16_t number)
{
    return number < model->cap_number_limit ? model->caps_by_number[number] : nullptr;
}

/* The live thread with this id, or null. */
static inline struct thread *model_thread(const struct model *model, uint32_t id)
{
    return thread_table_find(&model->threads, id);
}

/* The thread that is running on the cap that an event happened on, or null. */
static inline struct thread *model_running_thread(const struct model *model,
                                                  const struct evl_event *event)
{
    const struct cap *cap = model_cap(model, event->cap);
    return cap ? cap->thread : nullptr;
}

/* The thread that an event is about: the one that it names, or else the one that was running. */
bool model_subject(const struct model *model, const struct evl_event *event, uint32_t *thread);

/* For how long of the range a process's world has been stopped so far. */
static inline uint64_t model_stopped_ns(const struct model *model, const struct process *process)
{
    if (!process_is_stopped(process))
        return process->stopped_ns;
    return process->stopped_ns + range_clamp(model->range, model->now_ns) -
           range_clamp(model->range, process->stopped_since_ns);
}

/* Replace `times` by a thread's times up to now less `times`: by what has passed since them. */
void model_count_thread_times(const struct model *model, const struct thread *thread,
                              struct thread_times *times);

/* Until when every cap's events are in the log: before its end, if buffers were lost. */
uint64_t model_all_recorded_until(const struct model *model);

/* Whether a collection took in the oldest generation. */
bool collection_is_major(const struct collection *collection);
