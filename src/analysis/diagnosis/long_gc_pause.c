/* A major collection copies all live data while the program stands still. */
#include "analysis/diagnosis/rule.h"

static constexpr uint64_t LONG_NS = 50 * NS_PER_MS;

/* One pause like this is felt, however long the run is. */
static constexpr uint64_t VERY_LONG_NS = 250 * NS_PER_MS;

/* A pause that is slower than this was not spent copying, so this rule's advice would not help. */
static constexpr double SLOWEST_NS_PER_BYTE = 25;

struct long_pauses {
    const struct case_file *file;
    uint64_t count, total_ns;
    struct range longest;
    uint64_t copied_bytes; /* by the longest */
};

static void on_collection(void *state, const struct collection *collection)
{
    struct long_pauses *pauses = state;
    struct range pause = {collection->start_ns, collection->end_ns};
    if (range_length(pause) < LONG_NS || !collection_is_major(collection) ||
        range_length(pause) > scaled(collection->stats.copied, SLOWEST_NS_PER_BYTE))
        return;
    pauses->count++;
    pauses->total_ns += range_length(pause);
    if (range_length(pause) > range_length(pauses->longest)) {
        pauses->longest = pause;
        pauses->copied_bytes = collection->stats.copied;
    }
}

static void start(void *state, struct model *model)
{
    static const struct observer observer = {.collection = on_collection};
    model_observe(model, &observer, state);
}

static const char *advice(const struct case_file *file, struct finding *finding)
{
    static const char compacting[] =
        "If most of that data never changes, put it in a compact region (GHC.Compact), which is "
        "never copied, or in unboxed arrays.";
    if (model_has(file->model, EVL_HEAP_PROF_BEGIN))
        return "A heap profile forces major collections, so measure again without -h, or with a "
               "longer -i.";
    if (evl_id_set_has_class(&file->model->outline.ids, EVL_CLASS_NONMOVING))
        return compacting;
    finding->rts_flags = "--nonmoving-gc";
    struct evl_bytes runtime = file->process->runtime;
    bool is_threaded = runtime.data && strstr((const char *)runtime.data, "_thr");
    return report_format(file->report,
                         "%s If it does change, %srun with +RTS --nonmoving-gc, which gives short "
                         "pauses at some cost in throughput.",
                         compacting, is_threaded ? "" : "link with -threaded and ");
}

static bool conclude(void *state, const struct case_file *file, struct finding *finding)
{
    const struct long_pauses *pauses = state;
    finding->cost_ns = pauses->total_ns;
    if (!is_notable(file, finding->cost_ns, NOTABLE_SHARE) &&
        range_length(pauses->longest) < VERY_LONG_NS)
        return false;

    finding->range = pauses->longest;
    finding->evidence = report_format(
        file->report,
        "%s major collection(s) stopped the program for over %s. The longest took %s, to copy %s "
        "of live data.",
        format_count(pauses->count).text, format_duration(LONG_NS).text,
        format_duration(range_length(pauses->longest)).text,
        format_bytes(pauses->copied_bytes).text);
    finding->advice = file->found[HEAP_GROWTH]
                          ? "Stop the heap from growing first: these pauses grow with it."
                          : advice(file, finding);
    return true;
}

const struct rule LONG_GC_PAUSE_RULE = {
    .id = "long-gc-pause",
    .title = "Major collections stop the program for a long time",
    .state_size = sizeof(struct long_pauses),
    .start = start,
    .conclude = conclude,
};
