#include "log/passes.h"

static constexpr size_t PREFETCH_DISTANCE = 16;

static struct evl_selection selection_of(struct range range, const enum evl_id *ids, size_t count)
{
    struct evl_selection selection = {
        .from_ns = range.from_ns,
        .to_ns = range.to_ns == UINT64_MAX ? UINT64_MAX : sub_capped(range.to_ns, 1),
    };
    for (size_t i = 0; i < count; i++)
        evl_id_set_add(&selection.ids, ids[i]);
    return selection;
}

static void tell_events(struct log *log, struct evl_selection selection,
                        void (*tell)(void *state, const struct evl_event *event), void *state)
{
    if (!evl_id_sets_meet(&selection.ids, &log->index.ids))
        return;
    struct pass pass = pass_begin(log, selection);
    for (const struct evl_batch *batch; (batch = pass_next_batch(&pass));) {
        for (size_t i = 0; i < batch->count; i++) {
            /* Payloads were read on another core. */
            if (LIKELY(i + PREFETCH_DISTANCE < batch->count))
                __builtin_prefetch(batch->events[i + PREFETCH_DISTANCE].payload);
            tell(state, &batch->events[i]);
        }
    }
    pass_end(&pass);
}

void log_run_observer(struct log *log, struct range range, const struct observer *observer,
                      void *state)
{
    tell_events(log, selection_of(range, observer->event_ids, observer->event_id_count),
                observer->event, state);
    if (observer->finish)
        observer->finish(state);
}

static void feed_model(void *model, const struct evl_event *event)
{
    model_feed(model, event, 1);
}

void log_run_model_on(struct log *log, struct model *model, const enum evl_id *ids, size_t count)
{
    struct range until_its_end = {0, model->range.to_ns};
    tell_events(log, selection_of(until_its_end, ids, count), feed_model, model);
    model_finish(model);
}

static void define_site(void *sites, const struct evl_event *event)
{
    sites_define(sites, event);
}

void log_define_sites(struct log *log, struct sites *sites)
{
    struct evl_selection selection = {.to_ns = UINT64_MAX, .ids = sites_wanted_ids(sites)};
    tell_events(log, selection, define_site, sites);
}
