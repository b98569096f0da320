/* What the collector reports: its pauses, and the size of the heap. */
#include "export/scan.h"
#include "export/state_names.h"

static const struct attribute COLLECTION_ATTRIBUTES[] = {
    LOG_ATTRIBUTE,
    {"time_ns", TYPE_INTEGER, "When it was requested"},
    {"end_ns", TYPE_INTEGER, "When it ended"},
    {"pause_ns", TYPE_INTEGER, "The time between them"},
    {"wait_ns", TYPE_INTEGER, "The part before it could start, while other caps stopped"},
    {"cap", TYPE_INTEGER, "The cap that led it", true},
    {"generation", TYPE_INTEGER, "The oldest that it took in", true},
    {"major", TYPE_BOOLEAN, "Whether that is the oldest of all", true},
    {"parallel", TYPE_BOOLEAN, .has_few_values = true},
    {"copied_bytes", TYPE_INTEGER},
    {"slop_bytes", TYPE_INTEGER},
    {"fragmentation_bytes", TYPE_INTEGER},
    {"last_thread", TYPE_INTEGER, "The thread that was the last to stop for it"},
    {"last_thread_label", TYPE_TEXT},
};

static void on_collection(void *scan, const struct collection *collection)
{
    const struct evl_gc_stats_ghc *stats = &collection->stats;
    bool has_stats = collection->has_stats;
    struct range pause = {collection->request_ns, collection->end_ns};
    ADD_ROW(scan, INTERVAL_DATA(pause), number_datum(collection->start_ns - pause.from_ns),
            number_datum(collection->leader->number), number_if(has_stats, stats->gen),
            has_stats ? flag_datum(collection_is_major(collection)) : (struct datum){},
            flag_datum(collection->is_parallel), number_if(has_stats, stats->copied),
            number_if(has_stats, stats->slop), number_if(has_stats, stats->frag),
            number_if(collection->last_cap, collection->last_thread),
            scan_keep(scan, collection->last_thread_label));
}

const struct relation COLLECTIONS_RELATION = {
    .name = "collections",
    .purpose = "Each garbage collection",
    ATTRIBUTES(COLLECTION_ATTRIBUTES),
    .recorded_by = EVL_CLASS_GC,
    .observer = &(const struct observer){.collection = on_collection},
};

static const struct attribute SYNC_ATTRIBUTES[] = {
    LOG_ATTRIBUTE,
    {"time_ns", TYPE_INTEGER, "When it began"},
    {"end_ns", TYPE_INTEGER, "When it ended"},
    {"pause_ns", TYPE_INTEGER, "The time between them"},
};

static void on_sync_pause(void *scan, struct range pause)
{
    ADD_ROW(scan, INTERVAL_DATA(pause));
}

static void begin_sync_pauses(struct scan *scan)
{
    static const struct observer observer = {.sync_pause = on_sync_pause};
    if (input_has(scan->input, EVL_CONC_SYNC_BEGIN))
        scan_feed_model(scan, &observer);
}

const struct relation SYNC_PAUSES_RELATION = {
    .name = "sync_pauses",
    .purpose = "Each time that the non-moving collector stopped the world to finish marking",
    ATTRIBUTES(SYNC_ATTRIBUTES),
    .begin = begin_sync_pauses,
};

static const struct attribute SIZE_ATTRIBUTES[] = {
    LOG_ATTRIBUTE,
    {"time_ns", TYPE_INTEGER, "When it was reported"},
    {"cap", TYPE_INTEGER, "The cap that reported it", true},
    {"kind", TYPE_TEXT, "live, blocks, heap, or allocated", true},
    {"bytes", TYPE_INTEGER, "The size; for allocated, what the cap added since its last row"},
};

static void on_heap_sample(void *state, const struct heap_sample *sample)
{
    struct scan *scan = state;
    ADD_ROW(scan, number_datum(scan->model->now_ns), number_datum(sample->cap->number),
            word_datum(heap_sample_name(sample)), number_datum(sample->bytes));
}

const struct relation HEAP_SIZES_RELATION = {
    .name = "heap_sizes",
    .purpose = "The sizes that the collector reports, which need no heap profile",
    ATTRIBUTES(SIZE_ATTRIBUTES),
    .recorded_by = EVL_CLASS_GC,
    .observer = &(const struct observer){.heap_sample = on_heap_sample},
};
