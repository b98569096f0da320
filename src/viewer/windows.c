#include "viewer/windows.h"

#include "render/report_print.h"
#include "support/text.h"

#include <inttypes.h>

/*
 * A float keeps 11 bits of its fraction, which is finer than is drawn, and lets reports pack well.
 */
static constexpr unsigned DROPPED_BITS = 12;

/* A layer of the index, and the detail that a window needs beyond it. */
struct source {
    const struct painter *const *painters;
    const struct subject *subject;
    const struct layer *index;
    GPtrArray *layers; /* the index and then the detail; null until it is needed */
};

struct drawing {
    struct reading *reading;
    struct window window;
    bool has_changes;
};

static bool has_paint(const struct track *track)
{
    for (size_t i = 0; i < MAX_LANES; i++) {
        if (track->lanes[i].blocks)
            return true;
    }
    return false;
}

GArray *shown_tracks(const struct trace *trace)
{
    GArray *ids = g_array_new(false, false, sizeof(struct track_id));
    bool is_summed[TRACK_KIND_COUNT] = {};
    for (size_t i = 0; i < LAYER_COUNT; i++) {
        g_autoptr(GPtrArray) tracks = layer_list(trace->layers[i]);
        for (guint k = 0; k < tracks->len; k++) {
            const struct track *track = tracks->pdata[k];
            if (track->id.kind != TRACK_CAP && track->id.kind != TRACK_EVENTS && !has_paint(track))
                continue;
            is_summed[track->id.kind] = true;
            if (track->id.kind != TRACK_CAP_ALLOCATION)
                g_array_append_val(ids, track->id);
        }
    }
    for (enum track_kind kind = 0; kind < TRACK_KIND_COUNT; kind++) {
        if (TRACK_TYPES[kind].sum_of != 0 && is_summed[TRACK_TYPES[kind].sum_of])
            g_array_append_val(ids, ((struct track_id){kind}));
    }
    g_array_sort(ids, compare_track_ids);
    return ids;
}

static struct layer *paint_detail(const struct drawing *drawing, const struct source *source,
                                  struct range run)
{
    const struct trace *trace = drawing->reading->trace;
    struct range extent = window_extent(drawing->window);
    struct range range = {range_clamp(extent, run.from_ns), range_clamp(extent, run.to_ns)};
    size_t first =
        trace_resume_point(trace, run.from_ns, source->painters[0]->needs_whole_checkpoint);
    struct layer *layer = layer_of_detail(source->index, first, range, drawing->window.level);
    reading_paint(drawing->reading, layer, source->painters, source->subject, first, run.to_ns);
    return layer;
}

static const GPtrArray *layers_of(const struct drawing *drawing, struct source *source)
{
    if (source->layers)
        return source->layers;
    source->layers = g_ptr_array_new();
    g_ptr_array_add(source->layers, (void *)source->index);

    const struct trace *trace = drawing->reading->trace;
    const struct segment *segments = trace->segments.items;
    struct range extent = window_extent(drawing->window);
    struct range all = segments_extent(&trace->segments);
    if (extent.to_ns <= all.from_ns || extent.from_ns >= all.to_ns)
        return source->layers;
    size_t end = MIN(segment_at(&trace->segments, extent.to_ns - 1) + 1, trace->done_segments);
    for (size_t first = segment_at(&trace->segments, extent.from_ns); first < end; first++) {
        size_t after = first;
        while (after < end && segments[after].shift > drawing->window.level)
            after++;
        if (after == first)
            continue;
        struct range run = {segments[first].from_ns, segment_end(segments[after - 1])};
        g_ptr_array_add(source->layers, paint_detail(drawing, source, run));
        first = after;
    }
    return source->layers;
}

static void source_clear(struct source *source)
{
    for (guint i = 1; source->layers && i < source->layers->len; i++)
        layer_free(source->layers->pdata[i]);
    g_clear_pointer(&source->layers, g_ptr_array_unref);
}

/* Those of all the layers that make up a track. */
static GPtrArray *parts_of(const GPtrArray *layers, struct track_id id)
{
    enum track_kind summed = TRACK_TYPES[id.kind].sum_of;
    GPtrArray *parts = g_ptr_array_new();
    for (guint i = 0; i < layers->len; i++) {
        if (summed == 0) {
            const struct track *track = layer_find(layers->pdata[i], id);
            if (track)
                g_ptr_array_add(parts, (void *)track);
            continue;
        }
        g_autoptr(GPtrArray) tracks = layer_list(layers->pdata[i]);
        for (guint k = 0; k < tracks->len; k++) {
            if (((const struct track *)tracks->pdata[k])->id.kind == summed)
                g_ptr_array_add(parts, tracks->pdata[k]);
        }
    }
    return parts;
}

/* As base64 of little-endian floats. False, with nothing put, if they are all 0. */
static bool put_lane(struct output *out, struct drawing *drawing, const char *prefix,
                     const char *name, const float *columns)
{
    size_t count = drawing->window.count;
    uint32_t words[MOST_COLUMNS];
    memcpy(words, columns, count * sizeof *words);
    bool has_any = false;
    for (size_t i = 0; i < count; i++) {
        uint32_t rounded = (words[i] + (1U << (DROPPED_BITS - 1))) >> DROPPED_BITS << DROPPED_BITS;
        words[i] = GUINT32_TO_LE(rounded);
        has_any |= words[i] != 0;
        drawing->has_changes |= words[i] != words[0];
    }
    if (!has_any)
        return false;
    g_autofree char *text = g_base64_encode((const uint8_t *)words, count * sizeof *words);
    put_format(out, "%s\"%s\":\"", prefix, name);
    put_string(out, text);
    put_char(out, '"');
    return true;
}

static void put_number(struct output *out, const char *key, uint64_t number)
{
    put_string(out, key);
    put_decimal(out, number);
}

static void put_bar(struct output *out, enum track_kind kind, const struct bar *bar)
{
    put_number(out, "{\"from\":", bar->range.from_ns);
    put_number(out, ",\"to\":", bar->range.to_ns);
    put_string(out, ",\"lane\":");
    put_json_string(out, bytes_of(TRACK_TYPES[kind].lanes[bar->lane].name));
    put_number(out, ",\"cap\":", bar->cap);
    if (bar->text.data) {
        put_string(out, ",\"text\":");
        put_json_string(out, bar->text);
    }
    if (bar->note) {
        put_string(out, ",\"note\":");
        put_json_string(out, bytes_of(bar->note));
    }
    if (bar->thread != 0)
        put_number(out, ",\"thread\":", bar->thread);
    if (bar->waker != 0)
        put_number(out, ",\"waker\":", bar->waker);
    if (bar->generation != 0) {
        put_number(out, ",\"generation\":", bar->generation - 1U);
        put_number(out, ",\"copied\":", bar->copied_bytes);
    }
    put_char(out, '}');
}

static void put_track(struct output *out, struct drawing *drawing, struct source *source,
                      struct track_id id)
{
    const struct track_type *type = &TRACK_TYPES[id.kind];
    g_autoptr(GPtrArray) parts = parts_of(layers_of(drawing, source), id);
    g_autofree char *name = track_id_text(id);
    put_format(out, "\"%s\":{\"lanes\":{", name);
    bool is_started = false;
    for (size_t lane = 0; lane < lane_count(id.kind); lane++) {
        g_autofree float *columns = g_new0(float, drawing->window.count);
        for (guint i = 0; i < parts->len; i++)
            lane_read(&((const struct track *)parts->pdata[i])->lanes[lane], drawing->window,
                      columns);
        is_started |=
            put_lane(out, drawing, is_started ? "," : "", type->lanes[lane].name, columns);
    }

    g_autoptr(GArray) bars = g_array_new(false, false, sizeof(struct bar));
    for (guint i = 0; i < parts->len && type->sum_of == 0; i++)
        track_read_bars(parts->pdata[i], drawing->window, bars);
    put_string(out, "},\"bars\":[");
    for (guint i = 0; i < bars->len; i++) {
        put_string(out, i > 0 ? "," : "");
        put_bar(out, id.kind, &g_array_index(bars, struct bar, i));
    }
    put_string(out, "]}");
}

static void put_head(struct output *out, struct window window)
{
    put_format(out, "{\"level\":%u,\"first\":%" PRIu64 ",\"count\":%zu,\"tracks\":{", window.level,
               window.first, window.count);
}

bool put_window(struct output *out, struct reading *reading, struct window window,
                const GArray *track_ids)
{
    struct trace *trace = reading->trace;
    struct drawing drawing = {reading, window};
    struct subject subject = {trace->options.prefixes};
    struct source sources[LAYER_COUNT];
    for (size_t i = 0; i < LAYER_COUNT; i++)
        sources[i] = (struct source){LAYER_PAINTERS[i], &subject, trace->layers[i]};

    put_head(out, window);
    g_rw_lock_reader_lock(&trace->lock);
    for (guint i = 0; i < track_ids->len; i++) {
        struct track_id id = g_array_index(track_ids, struct track_id, i);
        put_string(out, i > 0 ? "," : "");
        put_track(out, &drawing, &sources[id.kind == TRACK_SPANS ? SPAN_LAYER : RUNTIME_LAYER], id);
    }
    g_rw_lock_reader_unlock(&trace->lock);
    put_string(out, "}}");
    for (size_t i = 0; i < LAYER_COUNT; i++)
        source_clear(&sources[i]);
    return drawing.has_changes;
}

void put_row_window(struct output *out, struct reading *reading, struct window window,
                    const struct subject_row *row)
{
    struct source source = {row->painters, &row->subject, row->layer};
    put_head(out, window);
    put_track(out, &(struct drawing){reading, window}, &source, row->track);
    put_string(out, "},\"label\":");
    put_json_cell(out, text_cell(layer_find(row->layer, row->track)->label));
    put_char(out, '}');
    source_clear(&source);
}
