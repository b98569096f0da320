#include "edit/cut.h"

#include "edit/context.h"
#include "edit/draft.h"
#include "edit/rescan.h"
#include "model/wall_clock.h"

void rewrite_log(struct log *log, struct output *out)
{
    struct draft draft = draft_begin(out, catalogue_of_log(log));
    struct rescan *rescan = rescan_new(log);
    for (const struct evl_event *event; (event = rescan_next(rescan));)
        draft_copy(&draft, event, stamp_of(event));
    rescan_free(rescan);
    draft_end(&draft);
}

static void mark_chosen(struct keep *keep, struct log *log)
{
    struct event_printer *printer = event_printer_new((struct event_style){});
    struct filtered_pass pass = filtered_pass_begin(log, keep->filter, printer, nullptr, false);
    for (const struct evl_event *event; (event = filtered_pass_next(&pass));)
        keep_mark(keep, event->offset);
    filtered_pass_end(&pass);
    event_printer_free(printer);
}

/* The event tells the Unix time of its own timestamp, so the two move together. */
static void move_wall_clock(struct draft *draft, const struct evl_event *event, struct stamp stamp)
{
    uint32_t capset = evl_decode_wall_clock_time(event).capset;
    uint64_t unix_ns = (uint64_t)(epoch_of(event) + stamp.time_ns);
    struct fields fields = {
        .id = event->id,
        .count = 3,
        .values = {{capset}, {unix_ns / NS_PER_S}, {unix_ns % NS_PER_S}},
        .extra = evl_event_extra(event),
    };
    draft_compose(draft, &fields, stamp);
}

/* Events from outside the range open the log, in their true order, at the range's first moment. */
static void copy_to_opening(struct draft *draft, const struct keep *keep, struct log *log,
                            struct evl_selection outside)
{
    uint64_t opening_ns = max_u64(keep->filter->range.from_ns, log->index.earliest_ns);
    struct pass pass = pass_begin(log, outside);
    for (const struct evl_event *event; (event = pass_next(&pass));) {
        if (!keep_has(keep, event))
            continue;
        struct stamp stamp = {opening_ns, event->cap};
        if (event->id == EVL_WALL_CLOCK_TIME)
            move_wall_clock(draft, event, stamp);
        else
            draft_copy(draft, event, stamp);
    }
    pass_end(&pass);
}

static void copy_range(struct draft *draft, const struct keep *keep, struct log *log)
{
    struct rescan *rescan = rescan_new(log);
    for (const struct evl_event *event; (event = rescan_next(rescan));) {
        if (range_has(keep->filter->range, event->time_ns) && keep_has(keep, event))
            draft_copy(draft, event, stamp_of(event));
    }
    rescan_free(rescan);
}

void cut_log(struct log *log, const struct filter *filter, struct output *out)
{
    struct keep keep = keep_new(log, filter);
    mark_chosen(&keep, log);
    mark_context(&keep, log);

    struct catalogue catalogue = catalogue_of_log(log);
    /* Mercury reuses its threads, and a cut may keep none of the events that give Mercury away. */
    if (evl_id_set_has_class(&log->index.ids, EVL_CLASS_MERCURY))
        catalogue.gaps |= GAP_IN_LIVES;
    struct draft draft = draft_begin(out, catalogue);
    struct range range = filter->range;
    if (range.from_ns > 0)
        copy_to_opening(&draft, &keep, log,
                        (struct evl_selection){0, range.from_ns - 1, evl_select_all().ids});
    if (range.to_ns < UINT64_MAX)
        copy_to_opening(&draft, &keep, log,
                        (struct evl_selection){range.to_ns, UINT64_MAX, keep_late_ids()});
    copy_range(&draft, &keep, log);
    draft_end(&draft);
    keep_free(&keep);
}
