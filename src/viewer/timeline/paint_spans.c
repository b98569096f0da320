/* User spans, each in the row that the model has found for it. */
#include "viewer/timeline/painter.h"

struct span_painter {
    struct layer *layer;
    struct named_table names;
    struct spans *spans;
    struct track *rows[SPAN_ROWS + 1];
};

static void on_span(void *state, const struct span *span)
{
    struct span_painter *painter = state;
    struct track **track = &painter->rows[span->row];
    if (UNLIKELY(!*track))
        *track = layer_track(painter->layer, (struct track_id){TRACK_SPANS, span->row});

    /* The spans that found no row overlap, so their row only shows where each one ended. */
    struct range range = {span->range.from_ns, span->range.to_ns};
    bool has_row = span->row < SPAN_ROWS;
    if (!has_row)
        range.from_ns = range.to_ns;
    uint64_t shown_until_ns = max_u64(range.to_ns, add_capped(range.from_ns, 1));
    lane_cover((*track)->lanes, (struct range){range.from_ns, shown_until_ns});
    if (has_row && layer_wants_bar(painter->layer, range))
        layer_add_bar(painter->layer, *track,
                      (struct bar){range, *(const struct evl_bytes *)span->name,
                                   .note = span->is_finished ? nullptr : "unfinished",
                                   .thread = span->thread});
}

static void *start(struct easel *easel)
{
    struct span_painter *painter = g_new0(struct span_painter, 1);
    painter->layer = easel->layer;
    painter->names = named_table_new(sizeof(struct evl_bytes), nullptr);
    painter->spans = spans_new(easel->model, easel->subject->prefixes,
                               (struct span_observer){&painter->names, on_span, painter});
    /* The index has the spans that outlast a layer of detail. */
    easel->model->reads_to_end = false;
    return painter;
}

static void free_painter(void *state)
{
    struct span_painter *painter = state;
    spans_free(painter->spans);
    named_table_free(&painter->names);
    g_free(painter);
}

const struct painter SPAN_PAINTER = {true, start, free_painter};
