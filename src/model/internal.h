/* How the model's parts call each other. Each handler takes an event's cap, never null. */
#pragma once

#include "model/model.h"

#define TELL_THESE(listeners, fact, ...)                                                           \
    for (auto item_ = (listeners).items; item_ < (listeners).items + (listeners).count; item_++)   \
    item_->observer->fact(item_->state __VA_OPT__(, ) __VA_ARGS__)
#define TELL(model, fact, ...) TELL_THESE((model)->on.fact, fact, __VA_ARGS__)

/* The time from `since_ns` until now, cut to the range. */
static inline struct range range_since(const struct model *model, uint64_t since_ns)
{
    return (struct range){range_clamp(model->range, since_ns),
                          range_clamp(model->range, model->now_ns)};
}

/* caps.c */
struct process *process_add(struct model *model, uint32_t capset);
struct process *process_of_capset(struct model *model, uint32_t capset);
void process_free(void *process);
struct cap *cap_add(struct model *model, uint16_t number);
void cap_free(void *cap);
void cap_end_interval(struct model *model, struct cap *cap);
void cap_update_state(struct model *model, struct cap *cap);
void on_process_event(struct model *model, const struct evl_event *event);

static inline struct cap *cap_named(struct model *model, uint16_t number)
{
    struct cap *cap = model_cap(model, number);
    return LIKELY(cap) || number == EVL_NO_CAP ? cap : cap_add(model, number);
}

/* threads.c */
void on_create_thread(struct model *model, struct cap *cap, uint32_t id);
void on_run_thread(struct model *model, struct cap *cap, uint32_t id);
void on_stop_thread(struct model *model, struct cap *cap, struct evl_stop_thread stop);
void on_wakeup(struct model *model, struct cap *cap, uint32_t id);
void on_migrate(struct model *model, struct evl_migrate_thread migration);
void on_thread_label(struct model *model, struct cap *cap, struct evl_thread_label label);
void on_spark_thread(struct model *model, struct cap *cap, uint32_t id);
void on_spark_taken(struct model *model, struct cap *cap);
void thread_lose_track(struct model *model, struct thread *thread);
void threads_finish(struct model *model);

/* collections.c */
void on_gc_request(struct model *model, struct cap *cap, bool is_parallel);
void on_gc_start(struct model *model, struct cap *cap);
void on_gc_work(struct model *model, struct cap *cap, enum evl_id id);
void on_gc_end(struct model *model, struct cap *cap);
void on_gc_stats(struct model *model, struct cap *cap, struct evl_gc_stats_ghc stats);
void on_sync(struct model *model, bool begins);
void note_late_stop(struct model *model, const struct cap *cap, const struct thread *thread);
void collection_close(struct model *model, struct cap *cap);
