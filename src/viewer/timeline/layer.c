#include "viewer/timeline/layer.h"

/* Beyond this, the index keeps only longer bars. */
static constexpr size_t MOST_KEPT_BARS = 500'000;
static constexpr size_t LONGEST_TEXT = 200;

static void *key_of(struct track_id id)
{
    return id_key(((uint64_t)id.number << CHAR_BIT) | id.kind);
}

static void track_free(void *item)
{
    struct track *track = item;
    for (size_t i = 0; i < MAX_LANES; i++)
        lane_clear(&track->lanes[i]);
    g_array_unref(track->bars);
    g_free(track);
}

static struct layer *layer_new(struct segments segments, uint64_t from_ns)
{
    struct layer *layer = g_new(struct layer, 1);
    *layer = (struct layer){
        .segments = segments,
        .from_ns = from_ns,
        .tracks = g_hash_table_new_full(nullptr, nullptr, nullptr, track_free),
        .texts = g_string_chunk_new(4 * KIB),
        .kept_leaves = NARROWEST_BAR,
    };
    return layer;
}

struct layer *layer_of_index(const struct segments *segments, uint64_t from_ns)
{
    struct segment *copy = g_memdup2(segments->items, segments->count * sizeof *copy);
    return layer_new((struct segments){copy, segments->count}, from_ns);
}

struct layer *layer_of_detail(const struct layer *index, size_t first_segment, struct range range,
                              unsigned level)
{
    uint64_t from_ns = max_u64(index->from_ns, index->segments.items[first_segment].from_ns);
    struct layer *layer = layer_new(segments_covering(range, level), from_ns);
    layer->index = index;
    g_autoptr(GPtrArray) tracks = layer_list(index);
    for (guint i = 0; i < tracks->len; i++) {
        const struct track *indexed = tracks->pdata[i];
        struct lane *lanes = layer_track(layer, indexed->id)->lanes;
        for (size_t k = 0; k < MAX_LANES && first_segment > 0; k++) {
            lanes[k].value = lane_closing(&indexed->lanes[k], first_segment - 1);
            lanes[k].is_resumed = true;
        }
    }
    return layer;
}

void layer_free(struct layer *layer)
{
    g_hash_table_unref(layer->tracks);
    g_string_chunk_free(layer->texts);
    g_free(layer->segments.items);
    g_free(layer);
}

const struct track *layer_find(const struct layer *layer, struct track_id id)
{
    return g_hash_table_lookup(layer->tracks, key_of(id));
}

struct track *layer_track(struct layer *layer, struct track_id id)
{
    struct track *track = g_hash_table_lookup(layer->tracks, key_of(id));
    if (track)
        return track;
    track = g_new0(struct track, 1);
    track->id = id;
    track->bars = g_array_new(false, false, sizeof(struct bar));
    for (size_t i = 0; i < MAX_LANES; i++)
        track->lanes[i] = (struct lane){.segments = &layer->segments,
                                        .blend = TRACK_TYPES[id.kind].lanes[i].blend,
                                        .sampled_ns = layer->from_ns};
    g_hash_table_insert(layer->tracks, key_of(id), track);
    return track;
}

static int by_id(const void *a, const void *b)
{
    return compare_track_ids(&(*(struct track *const *)a)->id, &(*(struct track *const *)b)->id);
}

GPtrArray *layer_list(const struct layer *layer)
{
    GPtrArray *list = hash_table_values(layer->tracks);
    g_ptr_array_sort(list, by_id);
    return list;
}

void layer_finish(struct layer *layer, uint64_t end_ns)
{
    g_autoptr(GPtrArray) tracks = layer_list(layer);
    for (guint i = 0; i < tracks->len; i++) {
        struct track *track = tracks->pdata[i];
        const struct track *indexed = layer->index ? layer_find(layer->index, track->id) : nullptr;
        for (size_t k = 0; k < MAX_LANES; k++) {
            struct lane *lane = &track->lanes[k];
            enum lane_source source = TRACK_TYPES[track->id.kind].lanes[k].source;
            /* A rate is known only at the next sample, which the index has seen. */
            if (source == FROM_SPREAD_SAMPLES && indexed)
                lane->value = lane_closing(&indexed->lanes[k],
                                           segment_at(&layer->index->segments, end_ns - 1));
            if (source != FROM_INTERVALS)
                lane_hold(lane, end_ns, 0);
        }
    }
}

static bool is_kept(const struct layer *index, struct range range)
{
    struct segment segment = index->segments.items[segment_at(&index->segments, range.from_ns)];
    return range.to_ns >= segment_end(segment) ||
           range_length(range) >> segment.shift >= index->kept_leaves;
}

/* At the finest level, every bar shows. */
static uint64_t narrowest_ns(unsigned level)
{
    return level > 0 ? (uint64_t)NARROWEST_BAR << level : 0;
}

bool layer_wants_bar_slowly(struct layer *layer, struct range range)
{
    layer->recent_segment = segment_at(&layer->segments, range.to_ns);
    if (!layer->index)
        return is_kept(layer, range);
    struct range extent = segments_extent(&layer->segments);
    return range_length(range) >= narrowest_ns(layer->segments.items[0].shift) &&
           range.to_ns > extent.from_ns && range.from_ns < extent.to_ns &&
           !is_kept(layer->index, range);
}

static void thin_bars(void *, void *value, void *state)
{
    struct layer *layer = state;
    GArray *bars = ((struct track *)value)->bars;
    guint kept = 0;
    for (guint i = 0; i < bars->len; i++) {
        struct bar bar = g_array_index(bars, struct bar, i);
        if (is_kept(layer, bar.range))
            g_array_index(bars, struct bar, kept++) = bar;
    }
    layer->bar_count -= bars->len - kept;
    g_array_set_size(bars, kept);
}

void layer_add_bar(struct layer *layer, struct track *track, struct bar bar)
{
    if (bar.text.data) {
        g_autofree char *text = g_utf8_make_valid((const char *)bar.text.data,
                                                  (gssize)MIN(bar.text.size, LONGEST_TEXT));
        bar.text = bytes_of(g_string_chunk_insert_const(layer->texts, text));
    }
    g_array_append_val(track->bars, bar);
    if (++layer->bar_count > MOST_KEPT_BARS && !layer->index && layer->kept_leaves < LEAVES) {
        layer->kept_leaves *= 2;
        g_hash_table_foreach(layer->tracks, thin_bars, layer);
    }
}

size_t track_size(const struct track *track)
{
    size_t size = track->bars->len * sizeof(struct bar);
    for (size_t i = 0; i < MAX_LANES; i++)
        size += lane_size(&track->lanes[i]);
    return size;
}

void track_read_bars(const struct track *track, struct window window, GArray *bars)
{
    const struct bar *all = (const void *)track->bars->data;
    struct range extent = window_extent(window);
    guint first = 0;
    for (guint end = track->bars->len; first < end;) {
        guint middle = (first + end) / 2;
        if (all[middle].range.to_ns < extent.from_ns)
            first = middle + 1;
        else
            end = middle;
    }
    for (guint i = first; i < track->bars->len && all[i].range.from_ns < extent.to_ns; i++) {
        if (range_length(all[i].range) >= narrowest_ns(window.level))
            g_array_append_val(bars, all[i]);
    }
}
