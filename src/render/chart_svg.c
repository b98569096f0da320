#include "render/chart_svg.h"

#include "support/text.h"
#include "support/units.h"

#include <math.h>

/* In pixels. */
static constexpr int MARGIN = 20;
static constexpr int TITLE_Y = 30;
static constexpr int SUBTITLE_Y = 50;
static constexpr int PLOT_LEFT = 84;
static constexpr int PLOT_TOP = 72;
static constexpr int PLOT_WIDTH = CHART_COLUMNS;
static constexpr int PLOT_HEIGHT = 380;
static constexpr int PLOT_RIGHT = PLOT_LEFT + PLOT_WIDTH;
static constexpr int PLOT_BOTTOM = PLOT_TOP + PLOT_HEIGHT;
static constexpr int LABEL_GAP = 8;
static constexpr int LINE_HEIGHT = 20;
static constexpr int SWATCH = 12;
static constexpr int LEGEND_LEFT = PLOT_RIGHT + MARGIN;
static constexpr int WIDTH = LEGEND_LEFT + 340;
static constexpr int MARKER_GAP = 6; /* closer markers are left out, or they would hide the chart */

/* In characters. */
enum { LONGEST_NAME = 42, LONGEST_TITLE = 110 };

static constexpr int MOST_TICKS = 8;

/* Paul Tol's muted and light schemes, whose colours stay apart for colour-blind readers. */
static const char *const COLOURS[] = {"#332288", "#88ccee", "#117733", "#ddcc77",
                                      "#cc6677", "#44aa99", "#882255", "#999933",
                                      "#aa4499", "#ee8866", "#77aadd", "#ffaabb"};
static const char REST_COLOUR[] = "#cccccc";

struct canvas {
    struct output *out;
    const struct chart *chart;
    double top_bytes;
};

/* XML allows no control characters, which this escapes, and neither U+FFFE nor U+FFFF. */
static void put_xml_text(struct output *out, struct evl_bytes text, size_t width)
{
    constexpr gunichar not_characters[] = {0xfffe, 0xffff};
    g_autofree char *safe = text_for_terminal(text);
    struct evl_bytes rest = text_prefix(bytes_of(safe), width);
    bool is_cut = rest.size < strlen(safe);
    while (rest.size > 0) {
        gunichar character = take_character(&rest);
        if (character == '<' || character == '>' || character == '&')
            put_format(out, "&#%u;", character);
        else if (character == not_characters[0] || character == not_characters[1])
            put_character(out, REPLACEMENT_CHARACTER);
        else
            put_character(out, character);
    }
    put_string(out, is_cut ? "…" : "");
}

static void put_label(struct output *out, double x, double y, const char *style,
                      struct evl_bytes text, size_t width)
{
    put_format(out, "<text x=\"%.1f\" y=\"%.1f\" %s>", x, y, style);
    put_xml_text(out, text, width);
    put_string(out, "</text>\n");
}

/* End an element whose start tag is still open, and give it a tooltip. */
static void end_with_tooltip(struct output *out, const char *element, struct evl_bytes text)
{
    put_string(out, "><title>");
    put_xml_text(out, text, SIZE_MAX);
    put_format(out, "</title></%s>\n", element);
}

static double x_of(const struct chart *chart, uint64_t time_ns)
{
    uint64_t since_ns = range_clamp(chart->span, time_ns) - chart->span.from_ns;
    return PLOT_LEFT + (PLOT_WIDTH * share_of(since_ns, range_length(chart->span)));
}

static double y_of(const struct canvas *canvas, double bytes)
{
    return PLOT_BOTTOM - (PLOT_HEIGHT * bytes / canvas->top_bytes);
}

/* The smallest of 1, 2, 5, 10, 20... that cuts `extent` into no more than MOST_TICKS. */
static double round_step(double extent)
{
    double least = fmax(1, extent / MOST_TICKS);
    double power = pow(10, floor(log10(least)));
    if (least <= power)
        return power;
    if (least <= 2 * power)
        return 2 * power;
    return least <= 5 * power ? 5 * power : 10 * power;
}

static double highest_bytes(const struct chart *chart)
{
    uint64_t highest = 1;
    for (size_t column = 0; column < CHART_COLUMNS; column++) {
        highest = max_u64(highest, chart->totals[column]);
        for (size_t i = 0; i < chart->series_count; i++)
            highest = max_u64(highest, chart->series[i].points[column].bytes);
    }
    return (double)highest;
}

/* This sets the scale. Ticks are round in the binary unit that they are written in. */
static void put_size_axis(struct canvas *canvas)
{
    static const char *const names[] = {"B", "KiB", "MiB", "GiB", "TiB", "PiB"};
    double highest = highest_bytes(canvas->chart);
    size_t name = 0;
    double unit = 1;
    for (; name + 1 < COUNT_OF(names) && highest >= (double)(4 * KIB) * unit; name++)
        unit *= (double)KIB;
    double step = round_step(highest / unit);
    int ticks = (int)ceil(highest / unit / step);
    canvas->top_bytes = ticks * step * unit;
    for (int i = 0; i <= ticks; i++) {
        double y = y_of(canvas, i * step * unit);
        put_format(canvas->out, "<path d=\"M%d %.1fH%d\" stroke=\"#e4e4e4\"/>\n", PLOT_LEFT, y,
                   PLOT_RIGHT);
        g_autofree char *label = g_strdup_printf("%.0f %s", i * step, names[name]);
        put_label(canvas->out, PLOT_LEFT - LABEL_GAP, y + (SWATCH / 3.0), "text-anchor=\"end\"",
                  bytes_of(label), SIZE_MAX);
    }
}

static void put_time_tick(const struct canvas *canvas, uint64_t time_ns, int decimals)
{
    double x = x_of(canvas->chart, time_ns);
    put_format(canvas->out, "<path d=\"M%.1f %dv%d\" stroke=\"#666\"/>\n", x, PLOT_BOTTOM,
               LABEL_GAP / 2);
    g_autofree char *label = g_strdup_printf("%.*f s", decimals, share_of(time_ns, NS_PER_S));
    put_label(canvas->out, x, PLOT_BOTTOM + LINE_HEIGHT, "text-anchor=\"middle\"", bytes_of(label),
              SIZE_MAX);
}

static void put_time_axis(const struct canvas *canvas)
{
    struct range span = canvas->chart->span;
    put_format(canvas->out, "<path d=\"M%d %dH%d\" stroke=\"#666\"/>\n", PLOT_LEFT, PLOT_BOTTOM,
               PLOT_RIGHT);
    uint64_t step_ns = scaled(1, round_step((double)range_length(span)));
    int decimals = 0;
    for (uint64_t unit_ns = NS_PER_S; unit_ns > step_ns; unit_ns /= 10)
        decimals++;
    uint64_t first = (span.from_ns / step_ns) + (span.from_ns % step_ns > 0);
    for (uint64_t i = 0; i <= MOST_TICKS && add_capped(first, i) <= span.to_ns / step_ns; i++)
        put_time_tick(canvas, add_capped(first, i) * step_ns, decimals);
}

static const char *colour_of(const struct chart *chart, size_t position)
{
    return chart->series[position].is_rest ? REST_COLOUR : COLOURS[position % COUNT_OF(COLOURS)];
}

/* A span of no length has one census, which gets the whole width. */
static void put_point(const struct canvas *canvas, uint64_t time_ns, double bytes, bool is_return)
{
    double y = y_of(canvas, bytes);
    if (range_length(canvas->chart->span) > 0)
        put_format(canvas->out, "%.1f,%.1f ", x_of(canvas->chart, time_ns), y);
    else
        put_format(canvas->out, "%d,%.1f %d,%.1f ", is_return ? PLOT_RIGHT : PLOT_LEFT, y,
                   is_return ? PLOT_LEFT : PLOT_RIGHT, y);
}

/* Draw a series on top of `floors`, and raise them by it. */
static void put_layer(const struct canvas *canvas, size_t position, double floors[CHART_COLUMNS])
{
    const struct chart_series *series = &canvas->chart->series[position];
    put_format(canvas->out, "<polygon fill=\"%s\" points=\"", colour_of(canvas->chart, position));
    for (size_t i = 0; i < CHART_COLUMNS; i++) {
        if (series->points[i].is_set)
            put_point(canvas, series->points[i].time_ns, floors[i], false);
    }
    for (size_t i = CHART_COLUMNS; i-- > 0;) {
        floors[i] += (double)series->points[i].bytes;
        if (series->points[i].is_set)
            put_point(canvas, series->points[i].time_ns, floors[i], true);
    }
    put_char(canvas->out, '"');
    end_with_tooltip(canvas->out, "polygon", series->name);
}

/* Its first point is given twice, so that a line of one sample shows as a dot. */
static void put_line(const struct canvas *canvas, size_t position)
{
    const struct chart_series *series = &canvas->chart->series[position];
    put_format(canvas->out,
               "<polyline fill=\"none\" stroke=\"%s\" stroke-width=\"2.5\" "
               "stroke-linecap=\"round\" stroke-linejoin=\"round\" points=\"",
               colour_of(canvas->chart, position));
    bool is_started = false;
    for (const struct chart_point *at = series->points; at < series->points + CHART_COLUMNS; at++) {
        if (at->is_set && !is_started)
            put_point(canvas, at->time_ns, (double)at->bytes, false);
        if (at->is_set)
            put_point(canvas, at->time_ns, (double)at->bytes, false);
        is_started |= at->is_set;
    }
    put_char(canvas->out, '"');
    end_with_tooltip(canvas->out, "polyline", series->name);
}

static bool has_points(const struct chart_series *series)
{
    for (size_t i = 0; i < CHART_COLUMNS; i++) {
        if (series->points[i].is_set)
            return true;
    }
    return false;
}

/* The first series is on top, as it is in the legend. */
static void put_series(const struct canvas *canvas)
{
    double floors[CHART_COLUMNS] = {};
    for (size_t i = canvas->chart->series_count; i-- > 0;) {
        if (canvas->chart->is_stacked)
            put_layer(canvas, i, floors);
        else if (has_points(&canvas->chart->series[i]))
            put_line(canvas, i);
    }
}

static const char MARKER_STYLE[] = "stroke=\"#888\" stroke-dasharray=\"3\"";

/* False if there are none. */
static bool put_markers(const struct canvas *canvas)
{
    const struct chart *chart = canvas->chart;
    bool has_any = false;
    for (size_t i = 0; i < CHART_COLUMNS; i++) {
        const struct chart_marker *marker = &chart->markers[i];
        if (!marker->text.data)
            continue;
        put_format(canvas->out, "<path d=\"M%.1f %dV%d\" %s", x_of(chart, marker->time_ns),
                   PLOT_TOP, PLOT_BOTTOM, MARKER_STYLE);
        end_with_tooltip(canvas->out, "path", marker->text);
        has_any = true;
        i += MARKER_GAP;
    }
    return has_any;
}

static void put_legend_name(struct output *out, int y, struct evl_bytes name)
{
    put_label(out, LEGEND_LEFT + SWATCH + LABEL_GAP, y + SWATCH - 2, "fill=\"#222\"", name,
              LONGEST_NAME);
}

static void put_legend(const struct canvas *canvas, bool has_markers)
{
    const struct chart *chart = canvas->chart;
    int y = PLOT_TOP;
    for (size_t i = 0; i < chart->series_count; i++) {
        if (!has_points(&chart->series[i]))
            continue;
        put_format(canvas->out,
                   "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\" fill=\"%s\"/>\n",
                   LEGEND_LEFT, y, SWATCH, SWATCH, colour_of(chart, i));
        put_legend_name(canvas->out, y, chart->series[i].name);
        y += LINE_HEIGHT;
    }
    if (has_markers) {
        put_format(canvas->out, "<path d=\"M%d %dv%d\" %s/>\n", LEGEND_LEFT + (SWATCH / 2), y,
                   SWATCH, MARKER_STYLE);
        put_legend_name(canvas->out, y, bytes_of("marker"));
    }
}

void print_chart_svg(struct output *out, const struct chart *chart, struct evl_bytes title,
                     const char *subtitle)
{
    size_t height =
        max_u64(PLOT_BOTTOM + LINE_HEIGHT, PLOT_TOP + (chart->series_count * LINE_HEIGHT)) + MARGIN;
    put_format(out,
               "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%zu\" "
               "viewBox=\"0 0 %d %zu\" font-family=\"sans-serif\" font-size=\"12\" fill=\"#555\">\n"
               "<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n",
               WIDTH, height, WIDTH, height);
    put_label(out, MARGIN, TITLE_Y, "font-size=\"15\" font-weight=\"bold\" fill=\"#222\"", title,
              LONGEST_TITLE);
    put_label(out, MARGIN, SUBTITLE_Y, "font-size=\"13\"", bytes_of(subtitle), SIZE_MAX);

    struct canvas canvas = {.out = out, .chart = chart};
    put_size_axis(&canvas);
    put_series(&canvas);
    bool has_markers = put_markers(&canvas);
    put_time_axis(&canvas);
    put_legend(&canvas, has_markers);
    put_string(out, "</svg>\n");
}
