#include "analysis/trends.h"

#include "support/units.h"

#include <math.h>

static constexpr size_t PREFETCH_DISTANCE = 16;

/* y is a band's bytes. A census that leaves the band out costs nothing, since its y is 0. */
struct sums {
    uint64_t peak_bytes, peak_ns;
    uint64_t first_bytes, last_bytes;
    uint64_t present; /* in how many censuses */
    double byte_seconds;
    double y, xy;
    double dd; /* d is y less the first y, which keeps a large, steady band's variance exact */
    float most[TREND_LEVELS];
};

/* What the samples of one census share. */
struct moment {
    uint64_t time_ns;
    double x, weight_s;
    size_t level;
    bool is_first, is_last;
};

struct trends *trends_new(struct range span)
{
    struct trends *trends = g_new(struct trends, 1);
    *trends = (struct trends){
        .span = span,
        .sums = g_array_new(false, true, sizeof(struct sums)),
        .waiting = g_array_new(false, false, sizeof(struct band_size)),
    };
    return trends;
}

void trends_free(struct trends *trends)
{
    g_array_unref(trends->sums);
    g_array_unref(trends->waiting);
    g_free(trends);
}

static void add_sample(struct sums *sums, const struct moment *moment, uint64_t bytes)
{
    if (moment->is_first)
        sums->first_bytes = bytes;
    if (moment->is_last)
        sums->last_bytes = bytes;
    if (bytes > sums->peak_bytes) {
        sums->peak_bytes = bytes;
        sums->peak_ns = moment->time_ns;
    }
    double y = (double)bytes;
    double d = y - (double)sums->first_bytes;
    sums->present++;
    sums->byte_seconds += y * moment->weight_s;
    sums->y += y;
    sums->xy += moment->x * y;
    sums->dd += d * d;
    sums->most[moment->level] = MAX(sums->most[moment->level], (float)y);
}

static size_t level_at(struct range span, uint64_t time_ns)
{
    double share = share_of(sub_capped(time_ns, span.from_ns), range_length(span));
    return min_u64(scaled(TREND_LEVELS, share), TREND_LEVELS - 1);
}

[[gnu::always_inline]] static inline void prefetch_sums(const struct trends *trends, uint32_t band,
                                                        size_t level)
{
    if (band >= trends->sums->len)
        return;
    const struct sums *sums = &g_array_index(trends->sums, struct sums, band);
    __builtin_prefetch(sums);
    __builtin_prefetch(&sums->dd);
    __builtin_prefetch(&sums->most[level]);
}

static void add_waiting(struct trends *trends, uint64_t gap_after_ns, bool is_last)
{
    struct moment moment = {
        .time_ns = trends->last_ns,
        .x = share_of(trends->last_ns - trends->first_ns, NS_PER_S),
        .weight_s = share_of(trends->gap_before_ns + gap_after_ns, 2 * NS_PER_S),
        .level = level_at(trends->span, trends->last_ns),
        .is_first = trends->census_count == 1,
        .is_last = is_last,
    };
    trends->sum_x += moment.x;
    trends->sum_xx += moment.x * moment.x;
    trends->level_is_used[moment.level] = true;
    const struct band_size *sizes = (const struct band_size *)trends->waiting->data;
    size_t count = trends->waiting->len;
    for (size_t i = 0; i < count; i++) {
        if (i + PREFETCH_DISTANCE < count)
            prefetch_sums(trends, sizes[i + PREFETCH_DISTANCE].band, moment.level);
        if (UNLIKELY(sizes[i].band >= trends->sums->len))
            g_array_set_size(trends->sums, sizes[i].band + 1);
        add_sample(&g_array_index(trends->sums, struct sums, sizes[i].band), &moment,
                   sizes[i].bytes);
    }
    trends->gap_before_ns = gap_after_ns;
}

void trends_add(struct trends *trends, const struct census *census)
{
    /* Only a biographical census, which states its own time, can be out of order. */
    uint64_t time_ns = max_u64(census->time_ns, trends->last_ns);
    if (trends->census_count == 0)
        trends->first_ns = time_ns;
    else
        add_waiting(trends, time_ns - trends->last_ns, false);
    trends->census_count++;
    trends->last_ns = time_ns;
    g_array_set_size(trends->waiting, 0);
    g_array_append_vals(trends->waiting, census->sizes, (guint)census->count);
}

void trends_add_one(struct trends *trends, uint64_t time_ns, uint64_t bytes)
{
    struct band_size size = {.bytes = bytes};
    trends_add(trends, &(struct census){.time_ns = time_ns, .sizes = &size, .count = 1});
}

void trends_finish(struct trends *trends)
{
    if (trends->census_count > 0)
        add_waiting(trends, 0, true);
}

static void fit_line(const struct trends *trends, const struct sums *sums, struct trend *trend)
{
    double n = (double)trends->census_count;
    double first = (double)sums->first_bytes;
    double sum_d = sums->y - (n * first);
    double sum_dd = sums->dd + ((n - (double)sums->present) * first * first);

    double spread_x = trends->sum_xx - (trends->sum_x * trends->sum_x / n);
    double spread_y = fmax(0, sum_dd - (sum_d * sum_d / n));
    double spread_xy = spread_y > 0 ? sums->xy - (trends->sum_x * sums->y / n) : 0;
    trend->deviation_bytes = sqrt(spread_y / n);
    trend->bytes_per_s = spread_x > 0 ? spread_xy / spread_x : NAN;
    trend->fit =
        spread_x > 0 && spread_y > 0 ? fmin(1, trend->bytes_per_s * spread_xy / spread_y) : NAN;
}

/* A slice with no census repeats the one before it. */
static void set_levels(const struct trends *trends, const struct sums *sums, struct trend *trend)
{
    float level = 0;
    for (size_t i = 0; i < TREND_LEVELS && sums->peak_bytes > 0; i++) {
        if (trends->level_is_used[i])
            level = sums->most[i] / (float)sums->peak_bytes;
        trend->levels[i] = level;
    }
}

struct trend trend_of(const struct trends *trends, uint32_t band)
{
    static const struct sums never_seen = {};
    const struct sums *sums =
        band < trends->sums->len ? &g_array_index(trends->sums, struct sums, band) : &never_seen;
    struct trend trend = {
        .peak_bytes = sums->peak_bytes,
        .peak_ns = sums->peak_bytes > 0 ? sums->peak_ns : trends->first_ns,
        .first_bytes = sums->first_bytes,
        .last_bytes = sums->last_bytes,
        .byte_seconds = sums->byte_seconds,
    };
    fit_line(trends, sums, &trend);
    set_levels(trends, sums, &trend);
    return trend;
}
