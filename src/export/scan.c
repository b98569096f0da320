#include "export/scan.h"

#include "log/passes.h"
struct scan *scan_begin(const struct relation *relation, const struct input *input,
                        struct evl_selection wanted)
{
    struct scan *scan = g_new(struct scan, 1);
    *scan = (struct scan){
        .relation = relation,
        .input = input,
        .wanted = wanted,
        .ids = g_array_new(false, false, sizeof(uint64_t)),
        .texts = g_string_chunk_new(16 * KIB),
        .time_column = relation_column(relation, "time_ns"),
        .cap_column = relation_column(relation, "cap"),
        .thread_column = relation_column(relation, "thread"),
        .log_name = text_datum(bytes_of(input->name)),
    };
    if (relation->observer)
        scan_feed_model(scan, relation->observer);
    else
        relation->begin(scan);
    return scan;
}

/* Observers free what they hold when they hear of the end, so even an abandoned scan tells them. */
static void stop_feeding(struct scan *scan)
{
    scan->is_feeding = false;
    pass_end(&scan->pass);
    if (scan->model)
        model_finish(scan->model);
    else if (scan->observer->finish)
        scan->observer->finish(scan->observer_state);
}

void scan_end(struct scan *scan)
{
    if (scan->is_feeding)
        stop_feeding(scan);
    if (scan->relation->end)
        scan->relation->end(scan);
    g_clear_pointer(&scan->model, model_free);
    g_array_unref(scan->ids);
    g_string_chunk_free(scan->texts);
    g_free(scan->queue);
    g_free(scan);
}

struct model *scan_feed_model(struct scan *scan, const struct observer *observer)
{
    return scan_feed_model_on(scan, observer, evl_select_all());
}

struct model *scan_feed_model_on(struct scan *scan, const struct observer *observer,
                                 struct evl_selection events)
{
    log_warn_of_mixed_runs(scan->input->log);
    scan->model = log_new_model(scan->input->log, scan->input->filter.range);
    if (observer)
        model_observe(scan->model, observer, scan);
    scan->pass = pass_begin(scan->input->log, events);
    scan->is_feeding = true;
    return scan->model;
}

void scan_feed_observer(struct scan *scan, struct range range, const struct observer *observer,
                        void *state)
{
    log_warn_of_mixed_runs(scan->input->log);
    scan->observer = observer;
    scan->observer_state = state;
    scan->pass =
        pass_begin(scan->input->log,
                   selection_of(range, id_set_of(observer->event_ids, observer->event_id_count)));
    scan->is_feeding = true;
}

/* False if there is no more to feed. */
static bool feed_batch(struct scan *scan)
{
    const struct evl_batch *batch = pass_next_batch(&scan->pass);
    if (!batch)
        return false;
    if (scan->model)
        return model_feed(scan->model, batch->events, batch->count);
    for (size_t i = 0; i < batch->count; i++)
        scan->observer->event(scan->observer_state, &batch->events[i]);
    return true;
}

const struct row *scan_next(struct scan *scan)
{
    if (scan->relation->next)
        return scan->relation->next(scan);
    while (scan->taken == scan->queued) {
        if (!scan->is_feeding)
            return nullptr;
        scan->taken = scan->queued = 0;
        g_array_set_size(scan->ids, 0);
        g_string_chunk_clear(scan->texts);
        if (!feed_batch(scan))
            stop_feeding(scan);
    }
    size_t width = scan->relation->attribute_count;
    scan->row = (struct row){.data = scan->queue + scan->taken,
                             .count = width,
                             .id = g_array_index(scan->ids, uint64_t, scan->taken / width)};
    scan->taken += width;
    return &scan->row;
}

bool warn_if_not_recorded(const struct scan *scan)
{
    const struct log *log = scan->input->log;
    enum evl_class needed = scan->relation->recorded_by;
    if (scan->rows_made > 0 || needed == EVL_CLASS_FRAMING ||
        evl_id_set_has_class(&log->index.ids, needed))
        return false;
    print_warning("%s: %s: not recorded (needs %s)", log->name, scan->relation->name,
                  evl_class_info(needed)->recorded_by);
    return true;
}

/* `data` starts after the column `log`. */
static bool is_wanted(const struct scan *scan, const struct datum *data)
{
    const struct filter *filter = &scan->input->filter;
    if (scan->time_column != NO_COLUMN) {
        uint64_t time_ns = data[scan->time_column - 1].number;
        if (time_ns < scan->wanted.from_ns || time_ns > scan->wanted.to_ns)
            return false;
    }
    if (scan->cap_column != NO_COLUMN && !filter_has_cap(filter, data[scan->cap_column - 1].number))
        return false;
    return scan->thread_column == NO_COLUMN ||
           filter_has_thread(filter, data[scan->thread_column - 1].number);
}

void scan_add_row(struct scan *scan, const struct datum *data, size_t count)
{
    g_assert(count + 1 == scan->relation->attribute_count);
    uint64_t id = scan->rows_made++;
    if (!is_wanted(scan, data))
        return;
    if (scan->queued + count + 1 > scan->capacity) {
        scan->capacity = 2 * (scan->queued + count + 1);
        scan->queue = g_renew(struct datum, scan->queue, scan->capacity);
    }
    scan->queue[scan->queued] = scan->log_name;
    memcpy(scan->queue + scan->queued + 1, data, count * sizeof *data);
    scan->queued += count + 1;
    g_array_append_val(scan->ids, id);
}

struct datum scan_keep(struct scan *scan, struct evl_bytes text)
{
    return text_datum(bytes_in_chunk(scan->texts, text));
}
