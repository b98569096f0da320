#include "analysis/accounting.h"

#include "support/units.h"

const struct column CAP_STATE_COLUMNS[CAP_STATE_COUNT] = {
    [CAP_RUNNING] = {"running_ns", "Running Haskell"},
    [CAP_COLLECTING] = {"collecting_ns", "Collecting"},
    [CAP_WAITING] = {"gc_wait_ns", "Waiting for GC"},
    [CAP_IDLE] = {"idle_ns", "Idle"},
};

static void on_cap_interval(void *state, const struct cap_interval *interval)
{
    struct accounting *accounting = state;
    cap_times_count(accounting->caps, interval, interval->range.to_ns - interval->range.from_ns);
    sliced_time_add(&accounting->activity[interval->state], accounting->slicing, interval->range,
                    1);
}

void accounting_start(struct accounting *accounting, struct model *model)
{
    static const struct observer observer = {.cap_interval = on_cap_interval};
    *accounting = (struct accounting){
        .model = model,
        .slicing = slicing_of(model_span(model)),
        .caps = g_array_new(false, true, sizeof(struct cap_times)),
    };
    model_observe(model, &observer, accounting);
}

void accounting_free(struct accounting *accounting)
{
    g_array_unref(accounting->caps);
}

static void add_times(struct cap_times *sum, const struct cap_times *more)
{
    for (int state = 0; state < CAP_STATE_COUNT; state++)
        sum->ns[state] = add_capped(sum->ns[state], more->ns[state]);
    sum->disabled_ns = add_capped(sum->disabled_ns, more->disabled_ns);
}

void accounting_add(struct accounting *accounting, const struct cap *cap, struct cap_times more)
{
    if (cap->index >= accounting->caps->len)
        g_array_set_size(accounting->caps, (guint)cap->index + 1);
    add_times(&g_array_index(accounting->caps, struct cap_times, cap->index), &more);
}

struct cap_times accounting_of_cap(const struct accounting *accounting, const struct cap *cap)
{
    if (cap->index >= accounting->caps->len)
        return (struct cap_times){};
    return g_array_index(accounting->caps, struct cap_times, cap->index);
}

struct cap_times accounting_total(const struct accounting *accounting)
{
    struct cap_times total = {};
    for (guint i = 0; i < accounting->caps->len; i++)
        add_times(&total, &g_array_index(accounting->caps, struct cap_times, i));
    return total;
}

/* Without one class of events, idle time cannot be told from the states that the class shows. */
static bool is_known(const struct model *model, enum cap_state state)
{
    bool has_threads = model_has(model, EVL_RUN_THREAD);
    bool has_collections = evl_id_set_has_class(&model->outline.ids, EVL_CLASS_GC);
    if (state == CAP_RUNNING)
        return has_threads;
    if (state == CAP_COLLECTING)
        return has_collections;
    return has_threads && has_collections;
}

static void add_state_cells(struct table *table, const struct model *model,
                            const uint64_t ns[CAP_STATE_COUNT])
{
    for (enum cap_state state = 0; state < CAP_STATE_COUNT; state++)
        ADD_CELLS(table, known_if(is_known(model, state), duration_cell(ns[state])));
}

static void report_caps(const struct accounting *accounting, struct report *report)
{
    const struct model *model = accounting->model;
    struct table *table = report_add_table(report, "cap_times", "Caps");
    ADD_COLUMNS(table, {"cap", "Cap"});
    table_add_columns(table, CAP_STATE_COLUMNS, CAP_STATE_COUNT);
    for (size_t number = 0; number < model->cap_number_limit; number++) {
        const struct cap *cap = model->caps_by_number[number];
        if (!cap)
            continue;
        struct cap_times times = accounting_of_cap(accounting, cap);
        ADD_CELLS(table, id_cell(number));
        add_state_cells(table, model, times.ns);
    }
}

static void report_activity(const struct accounting *accounting, struct report *report)
{
    struct table *table = report_add_table(report, "activity", "Activity");
    ADD_COLUMNS(table, {"from_ns", "From"}, {"to_ns", "To"});
    table_add_columns(table, CAP_STATE_COLUMNS, CAP_STATE_COUNT);
    for (size_t i = 0; i < SLICE_COUNT; i++) {
        struct range slice = slice_range(accounting->slicing, i);
        if (range_length(slice) == 0)
            break;
        uint64_t ns[CAP_STATE_COUNT];
        for (int state = 0; state < CAP_STATE_COUNT; state++)
            ns[state] = accounting->activity[state].ns[i];
        ADD_CELLS(table, moment_cell(slice.from_ns), moment_cell(slice.to_ns));
        add_state_cells(table, accounting->model, ns);
    }
}

void accounting_report_totals(const struct accounting *accounting, struct report *report)
{
    const struct model *model = accounting->model;
    struct cap_times total = accounting_total(accounting);
    struct range span = model_span(model);

    struct table *record = report_add_record(report, "time", "Time");
    table_add_columns(record, CAP_STATE_COLUMNS, CAP_STATE_COUNT);
    add_state_cells(record, model, total.ns);
    record_add(record, "disabled_ns", nullptr, duration_cell(total.disabled_ns));
    record_add(record, "parallelism", "Parallelism",
               known_if(is_known(model, CAP_RUNNING) && range_length(span) > 0,
                        real_cell(share_of(total.ns[CAP_RUNNING], range_length(span)))));
    report_caps(accounting, report);
}

void accounting_report(const struct accounting *accounting, struct report *report)
{
    accounting_report_totals(accounting, report);
    report_activity(accounting, report);
}
