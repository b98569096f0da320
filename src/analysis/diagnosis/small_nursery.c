/*
 * A collection costs what it copies. A larger nursery gives short-lived data the time to die first.
 */
#include "analysis/diagnosis/rule.h"

#include <inttypes.h>
#include <math.h>

static constexpr uint64_t SMALLEST_ADVICE = 16 * MIB;
static constexpr uint64_t LARGEST_ADVICE = 256 * MIB;
static constexpr uint64_t MOST_FOR_ALL_CAPS = 2048 * MIB;
static constexpr uint64_t LARGE_NURSERY = 64 * MIB;
static constexpr double COPYING_NS_PER_BYTE = 2;

/* A nursery that no longer fits the cache takes back some of what it saves. */
static constexpr double LEAST_SHARE = 0.15;

struct minors {
    const struct case_file *file;
    uint64_t count, copied_bytes;
    struct sliced_time time;
    uint64_t major_ns;
    uint64_t promoted_bytes; /* at most: the old generation doubles between major collections */
};

static void on_collection(void *state, const struct collection *collection)
{
    struct minors *minors = state;
    struct range pause = {collection->start_ns, collection->end_ns};
    if (collection_is_major(collection)) {
        minors->major_ns += range_length(pause);
    } else if (collection->has_stats) {
        minors->count++;
        minors->copied_bytes = add_capped(minors->copied_bytes, collection->stats.copied);
        sliced_time_add(&minors->time, minors->file->slicing, pause, 1);
    }
}

static void on_heap_sample(void *state, const struct heap_sample *sample)
{
    struct minors *minors = state;
    if (sample->kind == HEAP_LIVE)
        minors->promoted_bytes = add_capped(minors->promoted_bytes, sample->bytes);
}

static void start(void *state, struct model *model)
{
    static const struct observer observer = {.collection = on_collection,
                                             .heap_sample = on_heap_sample};
    model_observe(model, &observer, state);
}

/* Survivors are copied twice: once to age, and once to be promoted. */
static double survivor_bytes(const struct minors *minors)
{
    return (double)minors->copied_bytes / 2;
}

/* How much is allocated while a survivor lives, at most. This is Little's law. */
static double lifetime_bytes(const struct minors *minors, const struct heap_totals *heap)
{
    if (heap->live_samples == 0 || minors->copied_bytes == 0)
        return INFINITY;
    return (double)heap->max_live_bytes * (double)heap->allocated_bytes / survivor_bytes(minors);
}

static uint64_t advised_size(uint64_t size, double lifetime, uint64_t caps)
{
    uint64_t largest = min_u64(LARGEST_ADVICE, MOST_FOR_ALL_CAPS / caps);
    double wanted = fmax(8 * (double)size, 4 * lifetime <= (double)largest ? 4 * lifetime : 0);
    uint64_t advised = SMALLEST_ADVICE;
    while ((double)advised < wanted && 2 * advised <= largest)
        advised *= 2;
    return advised;
}

static uint64_t saving_ns(const struct minors *minors, const struct case_file *file, uint64_t size,
                          uint64_t advised)
{
    const struct heap_totals *heap = &file->totals->heaps[0];
    uint64_t minor_ns = sliced_time_total(&minors->time);
    /*
     * At a usual size, waiting for helpers is the parallel collector's fault and not the nursery's.
     */
    if (file->found[PARALLEL_GC_IMBALANCE] && size >= MIB)
        minor_ns = sub_capped(minor_ns, file->found[PARALLEL_GC_IMBALANCE]->cost_ns);
    uint64_t copying_ns = min_u64(minor_ns, scaled(minors->copied_bytes, COPYING_NS_PER_BYTE));

    /* Two signs that survivors would die in the larger nursery: they are short-lived or never
     * promoted. */
    double outlived = fmax(0, 1 - (lifetime_bytes(minors, heap) / (double)advised));
    double promoted = (double)minors->promoted_bytes + (double)heap->max_live_bytes;
    double unpromoted = heap->live_samples > 0 ? 1 - (promoted / (survivor_bytes(minors) + 1)) : 0;
    uint64_t saved_ns = minor_ns - copying_ns + scaled(copying_ns, fmax(outlived, unpromoted));

    /* Promotion is what causes major collections, unless a heap profile forces them. */
    if (!model_has(file->model, EVL_HEAP_PROF_BEGIN))
        saved_ns += scaled(minors->major_ns, outlived);
    return scaled(saved_ns, 1 - share_of(size, advised));
}

static bool conclude(void *state, const struct case_file *file, struct finding *finding)
{
    const struct minors *minors = state;
    const struct heap_totals *heap = &file->totals->heaps[0];
    if (minors->count == 0)
        return false;
    /* A killed program's log may lack the size. */
    uint64_t size = file->process->has_heap_info ? file->process->heap_info.alloc_area
                                                 : heap->allocated_bytes / heap->all.collections;
    uint64_t caps = max_u64(file->occupancy->most_caps, 1);
    uint64_t advised = advised_size(size, lifetime_bytes(minors, heap), caps);
    finding->cost_ns = saving_ns(minors, file, size, advised);
    if (size >= LARGE_NURSERY || advised < 4 * size ||
        !is_notable(file, finding->cost_ns, LEAST_SHARE))
        return false;

    finding->range = sliced_time_extent(&minors->time, file->slicing);
    finding->evidence = report_format(
        file->report,
        "With a nursery of %s, %s minor collections copied %s, and collection took %s in all. Yet "
        "little of it lasted: at most %s was ever live.",
        format_bytes(size).text, format_count(minors->count).text,
        format_bytes(minors->copied_bytes).text, format_duration(heap->all.elapsed_ns).text,
        heap->live_samples > 0 ? format_bytes(heap->max_live_bytes).text : "a part");
    finding->rts_flags = report_format(file->report, "-A%" PRIu64 "m", advised / MIB);
    finding->advice = report_format(file->report,
                                    "Run with +RTS %s. It takes %s more memory, and gives back "
                                    "some of the saving in cache misses, so compare the two runs.",
                                    finding->rts_flags, format_bytes((advised - size) * caps).text);
    return true;
}

const struct rule SMALL_NURSERY_RULE = {
    .id = "small-nursery",
    .title = "The nursery is too small, so collections copy data that is about to die",
    .state_size = sizeof(struct minors),
    .start = start,
    .conclude = conclude,
};
