#include "model/spans.h"
#include "analysis/thread_names.h"
#include "export/scan.h"

static const struct attribute SPAN_ATTRIBUTES[] = {
    LOG_ATTRIBUTE,
    INTERVAL_ATTRIBUTES,
    {"name", TYPE_TEXT},
    {"finished", TYPE_BOOLEAN, "If not, it lasts until the log ends", true},
    {"thread", TYPE_INTEGER, "The thread that began it"},
    {"label", TYPE_TEXT, "That thread's label"},
    {"running_ns", TYPE_INTEGER, "What that thread did; this and the rest add up to duration_ns"},
    {"gc_ns", TYPE_INTEGER},
    {"blocked_ns", TYPE_INTEGER, "Foreign calls included"},
    {"runnable_ns", TYPE_INTEGER},
};

struct span_rows {
    struct named_table names;
    struct spans *spans;
};

static void on_span(void *state, const struct span *span)
{
    struct scan *scan = state;
    const uint64_t *ns = span->times.ns;
    bool has_states = model_has(scan->model, EVL_RUN_THREAD);
    ADD_ROW(scan, INTERVAL_DATA(span->range), text_datum(*(struct evl_bytes *)span->name),
            flag_datum(span->is_finished), number_if(span->thread != 0, span->thread),
            scan_keep(scan, span->thread_label), number_if(has_states, ns[THREAD_RUNNING]),
            number_if(model_has(scan->model, EVL_GC_START), ns[THREAD_IN_GC]),
            number_if(has_states, blocked_ns(&span->times) + ns[THREAD_FOREIGN]),
            number_if(has_states, ns[THREAD_RUNNABLE]));
}

static void begin(struct scan *scan)
{
    struct span_rows *rows = g_new(struct span_rows, 1);
    rows->names = named_table_new(sizeof(struct evl_bytes), nullptr);
    rows->spans = spans_new(scan_feed_model(scan, nullptr), scan->input->prefixes,
                            (struct span_observer){&rows->names, on_span, scan});
    scan->state = rows;
}

static void end(struct scan *scan)
{
    struct span_rows *rows = scan->state;
    spans_free(rows->spans);
    named_table_free(&rows->names);
    g_free(rows);
}

const struct relation SPANS_RELATION = {
    .name = "spans",
    .purpose = "Each user span, as `evlog spans` pairs them",
    ATTRIBUTES(SPAN_ATTRIBUTES),
    .recorded_by = EVL_CLASS_USER,
    .begin = begin,
    .end = end,
};
