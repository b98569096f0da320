#include "select/filter.h"

#include "log/passes.h"

void filter_free(struct filter *filter)
{
    g_clear_pointer(&filter->caps, g_hash_table_unref);
    g_clear_pointer(&filter->threads, g_hash_table_unref);
    g_clear_pointer(&filter->pattern, pattern_free);
}

struct filtered_pass filtered_pass_begin(struct log *log, const struct filter *filter,
                                         const struct event_printer *printer, struct labels *labels,
                                         bool wants_subjects)
{
    struct filtered_pass pass = {
        .filter = filter,
        .wanted = selection_of(filter->range, filter->ids),
        .model = wants_subjects || filter->threads ? log_new_model(log, ALL_TIME) : nullptr,
        .labels = labels,
        .printer = printer,
        .text = output_to_memory(),
    };
    /* Following threads takes all the events, from the start of the log. */
    struct evl_selection read = pass.wanted;
    if (pass.model || labels) {
        read = evl_select_all();
        read.to_ns = pass.wanted.to_ns;
    }
    pass.tests_each_event = pass.model || labels || filter->caps || filter->pattern;
    pass.pass = pass_begin(log, read);
    return pass;
}

void filtered_pass_end(struct filtered_pass *pass)
{
    pass_end(&pass->pass);
    g_clear_pointer(&pass->model, model_free);
    output_close(&pass->text);
}

static bool lets_through(struct filtered_pass *pass, const struct evl_event *event)
{
    const struct filter *filter = pass->filter;
    if (!evl_selection_has(&pass->wanted, event))
        return false;
    if (!filter_has_cap(filter, event->cap))
        return false;
    if (filter->threads && !(pass->has_subject && filter_has_thread(filter, pass->subject)))
        return false;
    if (!filter->pattern)
        return true;
    pass->text.at = pass->text.start;
    put_event_text(pass->printer, &pass->text, event);
    return pattern_matches(filter->pattern, output_bytes(&pass->text));
}

const struct evl_event *filtered_pass_search(struct filtered_pass *pass)
{
    do {
        /* Only now, so that a thread still had its label while its last event was printed. */
        if (pass->labels && pass->event)
            labels_advance(pass->labels, pass->event);
        pass->event = pass_next(&pass->pass);
        if (pass->event && pass->model) {
            pass->has_subject = model_subject(pass->model, pass->event, &pass->subject);
            model_feed(pass->model, pass->event, 1);
        }
    } while (pass->event && !lets_through(pass, pass->event));
    return pass->event;
}
