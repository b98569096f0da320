/*
 * Live data that climbs for the whole run. It is only measured by major collections, and a growing
 * heap has few of them: one each time that it doubles.
 */
#include "analysis/diagnosis/rule.h"

static constexpr uint64_t LEAST_GROWTH = 4 * MIB;

/* A heap profile forces many collections, and then a smaller trend is beyond doubt. */
static constexpr uint64_t LEAST_MEASURED_GROWTH = 256 * KIB;
static constexpr size_t MANY_POINTS = 16;

/* A program's last moments use up or drop what it has built, so the trend leaves them out. */
static constexpr size_t TREND_SLICES = SLICE_COUNT * 9 / 10;

/* Two rates are of one trend if neither is less than this much of the other. */
static constexpr double SIMILAR = 0.3;

/*
 * The most that one leaked thread is likely to hold by itself: a second stack chunk, and a little.
 */
static constexpr uint64_t THREAD_EXPLAINS_TIMES = 40;

struct point {
    uint64_t time_ns, live_bytes;
};

struct growth {
    const struct case_file *file;
    struct point lowest[SLICE_COUNT]; /* of each slice; no bytes if it has no sample */
    struct point latest, peak;        /* the latest is not counted yet: it may be the one at exit */
    uint64_t minor_bytes[SLICE_COUNT];
    uint64_t major_ns;
};

static void count_latest(struct growth *growth)
{
    struct point *lowest = &growth->lowest[slice_at(growth->file->slicing, growth->latest.time_ns)];
    if (growth->latest.live_bytes == 0)
        return;
    if (lowest->live_bytes == 0 || growth->latest.live_bytes < lowest->live_bytes)
        *lowest = growth->latest;
    if (growth->latest.live_bytes > growth->peak.live_bytes)
        growth->peak = growth->latest;
}

static void on_heap_sample(void *state, const struct heap_sample *sample)
{
    struct growth *growth = state;
    if (sample->kind != HEAP_LIVE)
        return;
    count_latest(growth);
    growth->latest = (struct point){growth->file->model->now_ns, sample->bytes};
}

static void on_collection(void *state, const struct collection *collection)
{
    struct growth *growth = state;
    uint64_t *bytes = &growth->minor_bytes[slice_at(growth->file->slicing, collection->start_ns)];
    if (collection_is_major(collection))
        growth->major_ns += collection->end_ns - collection->start_ns;
    else
        *bytes = add_capped(*bytes, collection->stats.copied);
}

static void start(void *state, struct model *model)
{
    static const struct observer observer = {.collection = on_collection,
                                             .heap_sample = on_heap_sample};
    model_observe(model, &observer, state);
}

/* The floor under the samples: what stayed live. This ignores caches that fill and empty. */
static size_t floor_of(const struct growth *growth, struct point points[SLICE_COUNT])
{
    size_t count = 0;
    for (size_t i = 0; i < TREND_SLICES; i++) {
        if (growth->lowest[i].live_bytes > 0)
            points[count++] = growth->lowest[i];
    }
    for (size_t i = count; i > 1; i--)
        points[i - 2].live_bytes = min_u64(points[i - 2].live_bytes, points[i - 1].live_bytes);
    return count;
}

/* The last point in the first two thirds of the time up to `later`. */
static const struct point *well_before(const struct point *points, const struct point *later,
                                       uint64_t from_ns)
{
    uint64_t limit_ns = from_ns + ((later->time_ns - from_ns) / 3 * 2);
    while (later > points && later->time_ns > limit_ns)
        later--;
    return later;
}

static double slope(const struct point *from, const struct point *to)
{
    return share_of(to->live_bytes - from->live_bytes, to->time_ns - from->time_ns);
}

static double mean_minor_bytes(const struct growth *growth, size_t from, size_t to)
{
    double sum = 0;
    for (size_t i = from; i < to; i++)
        sum += (double)growth->minor_bytes[i];
    return sum / (double)max_u64(to - from, 1);
}

/* After the last measurement, a heap that still grows shows in what minor collections copy. */
static bool goes_on_after(const struct growth *growth, const struct point *last)
{
    size_t slice = slice_at(growth->file->slicing, last->time_ns);
    size_t late = TREND_SLICES * 3 / 4;
    if (slice < SLICE_COUNT / 3)
        return false; /* at the same rate it would have doubled again */
    return slice >= late || mean_minor_bytes(growth, late, TREND_SLICES) >=
                                SIMILAR * mean_minor_bytes(growth, 0, slice);
}

static bool keeps_rising(const struct growth *growth, const struct point *points, size_t count)
{
    uint64_t from_ns = growth->file->slicing.span.from_ns;
    const struct point *last = &points[count - 1];
    const struct point *middle = well_before(points, last, from_ns);
    const struct point *early = well_before(points, middle, from_ns);
    double before = slope(early, middle);
    double after = slope(middle, last);
    return before > 0 && after >= SIMILAR * before && before >= SIMILAR * after &&
           middle->live_bytes < scaled(last->live_bytes, 0.9) && goes_on_after(growth, last);
}

/* The bands that make up a good part of the growth, as a sentence; "" with no heap profile. */
static const char *growing_bands(const struct case_file *file)
{
    constexpr double least_part = 0.1;
    const struct named_band *bands[3];
    size_t count = heap_profile_fastest_growing(file->profile, bands, COUNT_OF(bands));
    g_autoptr(GString) text = g_string_new(nullptr);
    for (size_t i = 0; i < count; i++) {
        const struct trend *trend = &bands[i]->trend;
        if (trend->bytes_per_s < least_part * bands[0]->trend.bytes_per_s)
            break;
        g_string_append_printf(text, "%s%s (+%s", i == 0 ? " What grows: " : ", ",
                               bands[i]->name.data,
                               format_bytes(scaled(1, trend_late_growth(trend))).text);
        struct evl_bytes location = band_location(bands[i]);
        if (location.data)
            g_string_append_printf(text, ", at %.*s", (int)location.size, location.data);
        g_string_append_c(text, ')');
    }
    return report_format(file->report, "%s%s", text->str, count > 0 ? "." : "");
}

static const char *next_step(const struct case_file *file)
{
    if (model_has(file->model, EVL_HEAP_PROF_BEGIN))
        return "`evlog heap --sort slope` has all the bands.";
    return "To see what grows, run with +RTS -l -hT, and then use `evlog heap`.";
}

static bool conclude(void *state, const struct case_file *file, struct finding *finding)
{
    struct growth *growth = state;
    const struct log_outline *outline = &file->model->outline;
    if (!outline->is_complete || file->slicing.span.to_ns < outline->span.to_ns)
        count_latest(growth);
    struct point points[SLICE_COUNT];
    size_t count = floor_of(growth, points);
    /* What the non-moving collector calls live includes garbage that it has not reached yet. */
    if (model_has(file->model, EVL_CONC_MARK_BEGIN) || count < 3 ||
        !keeps_rising(growth, points, count))
        return false;

    const struct point *last = &points[count - 1];
    uint64_t grown = last->live_bytes - points[0].live_bytes;
    const struct finding *leak = file->found[THREAD_LEAK];
    if (grown < (count >= MANY_POINTS ? LEAST_MEASURED_GROWTH : LEAST_GROWTH) ||
        (leak && grown / THREAD_EXPLAINS_TIMES <= leak->cost_bytes))
        return false;

    finding->cost_bytes = growth->peak.live_bytes - points[0].live_bytes;
    finding->cost_ns = model_has(file->model, EVL_HEAP_PROF_BEGIN) ? 0 : growth->major_ns;
    finding->range = (struct range){points[0].time_ns, file->slicing.span.to_ns};
    finding->evidence = report_format(
        file->report,
        "Live data rose from %s to %s by %s, about %s each second, and did not level off.%s",
        format_bytes(points[0].live_bytes).text, format_bytes(growth->peak.live_bytes).text,
        format_moment(growth->peak.time_ns).text,
        format_bytes(scaled(NS_PER_S, slope(&points[0], last))).text, growing_bands(file));
    finding->advice = report_format(
        file->report,
        "%s Thunks mean a lazy accumulator: use foldl', modifyIORef' or a strict map. Constructors "
        "mean a structure that is never pruned.",
        next_step(file));
    return true;
}

const struct rule HEAP_GROWTH_RULE = {
    .id = "heap-growth",
    .title = "Live data grows for the whole run",
    .state_size = sizeof(struct growth),
    .start = start,
    .conclude = conclude,
};
