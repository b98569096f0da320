#include "viewer/stages.h"

static constexpr size_t MOST_STAGES = 1024;

/* For all stages' times of all caps. */
static constexpr size_t MOST_CAP_TIMES = 256 * KIB;

struct stage {
    struct range range;
    struct totals totals;
    GArray *caps; /* struct cap_times, by a cap's index */
};

struct stages {
    const struct model *model; /* until it has finished */
    struct stage *items;
    size_t count;
    struct stage *recent;
    GArray *cap_numbers; /* by a cap's index */
};

/* Facts come nearly in time order. */
static inline struct stage *stage_at(struct stages *stages, uint64_t time_ns)
{
    while (UNLIKELY(time_ns < stages->recent->range.from_ns))
        stages->recent--;
    while (UNLIKELY(!range_has(stages->recent->range, time_ns)))
        stages->recent++;
    return stages->recent;
}

[[gnu::noinline]] static void share_out(struct stages *stages, const struct cap_interval *interval)
{
    for (uint64_t at_ns = interval->range.from_ns; at_ns < interval->range.to_ns;) {
        struct stage *stage = stage_at(stages, at_ns);
        uint64_t end_ns = min_u64(interval->range.to_ns, stage->range.to_ns);
        cap_times_count(stage->caps, interval, end_ns - at_ns);
        at_ns = end_ns;
    }
}

static void on_cap_interval(void *state, const struct cap_interval *interval)
{
    const struct stage *stage = ((struct stages *)state)->recent;
    struct range range = interval->range;
    if (LIKELY(range.from_ns >= stage->range.from_ns && range.to_ns <= stage->range.to_ns))
        cap_times_count(stage->caps, interval, range.to_ns - range.from_ns);
    else
        share_out(state, interval);
}

static struct totals *totals_now(struct stages *stages)
{
    return &stage_at(stages, stages->model->now_ns)->totals;
}

static void on_collection(void *state, const struct collection *collection)
{
    TOTALS_OBSERVER.collection(&stage_at(state, collection->request_ns)->totals, collection);
}

static void on_heap_sample(void *state, const struct heap_sample *sample)
{
    TOTALS_OBSERVER.heap_sample(totals_now(state), sample);
}

static void on_spark_sample(void *state, const struct spark_sample *sample)
{
    TOTALS_OBSERVER.spark_sample(totals_now(state), sample);
}

static void on_finish(void *state)
{
    struct stages *stages = state;
    const GPtrArray *caps = stages->model->caps;
    for (guint i = 0; i < caps->len; i++)
        g_array_append_val(stages->cap_numbers, ((const struct cap *)caps->pdata[i])->number);
    stages->model = nullptr;
}

struct stages *stages_new(struct model *model, const struct segments *segments)
{
    static const struct observer observer = {
        .cap_interval = on_cap_interval,
        .collection = on_collection,
        .heap_sample = on_heap_sample,
        .spark_sample = on_spark_sample,
        .finish = on_finish,
    };
    size_t most = MIN(MOST_STAGES, MOST_CAP_TIMES / (model->outline.cap_count + 1));
    size_t step = (segments->count + most - 1) / most;
    struct stages *stages = g_new(struct stages, 1);
    stages->model = model;
    stages->count = (segments->count + step - 1) / step;
    stages->items = stages->recent = g_new0(struct stage, stages->count);
    stages->cap_numbers = g_array_new(false, false, sizeof(uint16_t));
    for (size_t i = 0; i < stages->count; i++) {
        struct stage *stage = &stages->items[i];
        stage->range.from_ns = i > 0 ? segments->items[i * step].from_ns : 0;
        stage->range.to_ns =
            i + 1 < stages->count ? segments->items[(i + 1) * step].from_ns : UINT64_MAX;
        stage->caps = g_array_new(false, true, sizeof(struct cap_times));
    }
    model_observe(model, &observer, stages);
    return stages;
}

void stages_free(struct stages *stages)
{
    for (size_t i = 0; i < stages->count; i++)
        g_array_unref(stages->items[i].caps);
    g_array_unref(stages->cap_numbers);
    g_free(stages->items);
    g_free(stages);
}

static bool lies_in(const struct stage *stage, struct range range)
{
    return stage->range.from_ns >= range.from_ns && stage->range.to_ns <= range.to_ns;
}

struct range stages_within(const struct stages *stages, struct range range)
{
    struct range stretch = {range.from_ns, range.from_ns};
    /* The last stage is left out, so that the end of a range is always read. */
    for (const struct stage *stage = stages->items; stage < stages->items + stages->count - 1;
         stage++) {
        if (!lies_in(stage, range))
            continue;
        if (range_length(stretch) == 0)
            stretch.from_ns = stage->range.from_ns;
        stretch.to_ns = stage->range.to_ns;
    }
    return stretch;
}

void stages_add(const struct stages *stages, struct range stretch, struct totals *totals,
                struct accounting *accounting)
{
    for (const struct stage *stage = stages->items; stage < stages->items + stages->count;
         stage++) {
        if (!lies_in(stage, stretch))
            continue;
        totals_add(totals, &stage->totals);
        for (guint i = 0; i < stage->caps->len; i++) {
            const struct cap *cap =
                model_cap(accounting->model, g_array_index(stages->cap_numbers, uint16_t, i));
            if (cap)
                accounting_add(accounting, cap, g_array_index(stage->caps, struct cap_times, i));
        }
    }
}
