#include "log/passes.h"

struct evl_id_set id_set_of(const enum evl_id *ids, size_t count)
{
    struct evl_id_set set = {};
    for (size_t i = 0; i < count; i++)
        evl_id_set_add(&set, ids[i]);
    return set;
}

struct evl_selection selection_of(struct range range, struct evl_id_set ids)
{
    if (range_length(range) == 0 && range.to_ns != UINT64_MAX)
        return (struct evl_selection){};
    uint64_t last_ns = range.to_ns == UINT64_MAX ? UINT64_MAX : range.to_ns - 1;
    return (struct evl_selection){range.from_ns, last_ns, ids};
}

static void tell_events(struct log *log, struct evl_selection selection,
                        void (*tell)(void *state, const struct evl_event *event), void *state)
{
    log_warn_of_mixed_runs(log);
    if (!evl_id_sets_meet(&selection.ids, &log->index.ids))
        return;
    struct pass pass = pass_begin(log, selection);
    for (const struct evl_event *event; (event = pass_next(&pass));)
        tell(state, event);
    pass_end(&pass);
}

void log_run_observer(struct log *log, struct range range, const struct observer *observer,
                      void *state)
{
    tell_events(log, selection_of(range, id_set_of(observer->event_ids, observer->event_id_count)),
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
    tell_events(log, selection_of(until_its_end, id_set_of(ids, count)), feed_model, model);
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
