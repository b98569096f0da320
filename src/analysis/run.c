#include "analysis/run.h"

#include "support/units.h"

/* Caps fall silent a little before the end of any log. */
static constexpr double NOTEWORTHY_LOSS = 0.01;

void run_report(const struct model *model, struct report *report)
{
    static const struct process unknown = {};
    const struct process *process =
        model->processes->len > 0 ? model->processes->pdata[0] : &unknown;
    struct evl_bytes arguments = process->arguments;
    struct evl_bytes program = {};
    evl_next_string(&arguments, &program);
    struct range span = model_span(model);
    bool has_events = model->outline.span.to_ns > 0 || model->caps->len > 0;

    struct table *record = report_add_record(report, nullptr, nullptr);
    record_add(record, "program", nullptr, text_cell(program));
    record_add(record, "arguments", nullptr, strings_cell(arguments));
    record_add(record, "runtime", nullptr, text_cell(process->runtime));
    record_add(record, "caps", nullptr,
               known_if(model->caps->len > 0, count_cell(model->caps->len)));
    record_add(record, "complete", nullptr, flag_cell(model->outline.is_complete));
    record_add(record, "whole_run", nullptr,
               flag_cell(range_length(span) == range_length(model->outline.span)));
    record_add(record, "from_ns", nullptr, known_if(has_events, moment_cell(span.from_ns)));
    record_add(record, "to_ns", nullptr, known_if(has_events, moment_cell(span.to_ns)));
    record_add(record, "elapsed_ns", nullptr,
               known_if(has_events, duration_cell(range_length(span))));

    uint64_t until_ns = model_all_recorded_until(model);
    if (share_of(sub_capped(span.to_ns, until_ns), range_length(span)) > NOTEWORTHY_LOSS)
        report_add_note(report,
                        "Some caps' events are lost from %s on. Such a cap counts as idle, and "
                        "what it did is missing from the figures.",
                        format_moment(until_ns).text);
}
