#include "analysis/heap_chart.h"

#include "support/units.h"

static struct chart *chart_new(size_t series_count, struct range span)
{
    struct chart *chart = g_new0(struct chart, 1);
    chart->span = span;
    chart->series = g_new0(struct chart_series, series_count);
    chart->series_count = series_count;
    return chart;
}

struct chart *chart_of_bands(const struct bands *bands, size_t count, struct range span)
{
    const GPtrArray *ranked = bands->ranked;
    count = min_u64(count, ranked->len);
    bool has_rest = count < ranked->len;
    struct chart *chart = chart_new(count + has_rest, span);
    chart->is_stacked = true;
    chart->series_of = g_new(uint32_t, ranked->len);
    for (guint i = 0; i < ranked->len; i++) {
        const struct named_band *band = ranked->pdata[i];
        chart->series_of[band->index] = (uint32_t)min_u64(i, count);
        if (i < count)
            chart->series[i].name = bytes_copy(band_short_name(band));
    }
    if (has_rest) {
        g_autofree char *name = g_strdup_printf("%s more", format_count(ranked->len - count).text);
        chart->series[count].name = bytes_copy(bytes_of(name));
        chart->series[count].is_rest = true;
    }
    return chart;
}

struct chart *chart_of_lines(const char *const *names, size_t count, struct range span)
{
    struct chart *chart = chart_new(count, span);
    for (size_t i = 0; i < count; i++)
        chart->series[i].name = bytes_copy(bytes_of(names[i]));
    return chart;
}

void chart_free(struct chart *chart)
{
    for (size_t i = 0; i < chart->series_count; i++)
        bytes_free(chart->series[i].name);
    for (size_t i = 0; i < CHART_COLUMNS; i++)
        bytes_free(chart->markers[i].text);
    g_free(chart->series);
    g_free(chart->series_of);
    g_free(chart);
}

static size_t column_at(const struct chart *chart, uint64_t time_ns)
{
    double share = share_of(sub_capped(time_ns, chart->span.from_ns), range_length(chart->span));
    return min_u64(scaled(CHART_COLUMNS, share), CHART_COLUMNS - 1);
}

static void add_to_stack(void *state, const struct census *census)
{
    struct chart *chart = state;
    size_t column = column_at(chart, census->time_ns);
    uint64_t total = census_total(census);
    if (total < chart->totals[column])
        return;
    chart->totals[column] = total;
    for (size_t i = 0; i < chart->series_count; i++)
        chart->series[i].points[column] = (struct chart_point){true, census->time_ns, 0};
    for (size_t i = 0; i < census->count; i++) {
        struct band_size size = census->sizes[i];
        struct chart_point *point = &chart->series[chart->series_of[size.band]].points[column];
        point->bytes = add_capped(point->bytes, size.bytes);
    }
}

static void add_to_line(void *state, const struct census *census)
{
    struct chart *chart = state;
    struct band_size size = census->sizes[0];
    struct chart_point *point = &chart->series[size.band].points[column_at(chart, census->time_ns)];
    if (size.bytes >= point->bytes)
        *point = (struct chart_point){true, census->time_ns, size.bytes};
}

struct census_listener chart_listener(struct chart *chart)
{
    return (struct census_listener){chart->is_stacked ? add_to_stack : add_to_line, chart};
}

static void on_marker(void *state, const struct evl_event *event)
{
    struct chart *chart = state;
    struct chart_marker *marker = &chart->markers[column_at(chart, event->time_ns)];
    if (!marker->text.data)
        *marker =
            (struct chart_marker){event->time_ns, bytes_copy(evl_decode_user_marker(event).text)};
}

static const enum evl_id MARKER_IDS[] = {EVL_USER_MARKER};

const struct observer CHART_MARKER_OBSERVER = {
    .event = on_marker,
    .event_ids = MARKER_IDS,
    .event_id_count = COUNT_OF(MARKER_IDS),
};
