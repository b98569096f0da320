/*
 * A label is in the last whole checkpoint, or else it was most likely given soon after the birth.
 */
#include "viewer/old_labels.h"

#include "log/passes.h"

/* This keeps a window quick. Further threads go by their numbers. */
static constexpr guint MOST_SEGMENTS_READ = 24;

struct old_labels {
    struct reading *reading;
    size_t segment;
    GHashTable *read_segments;
    GHashTable *by_thread; /* of strings in `texts` */
    GStringChunk *texts;
};

struct old_labels *old_labels_new(struct reading *reading, size_t segment)
{
    struct old_labels *labels = g_new(struct old_labels, 1);
    *labels = (struct old_labels){reading, segment, g_hash_table_new(nullptr, nullptr),
                                  g_hash_table_new(nullptr, nullptr), g_string_chunk_new(4 * KIB)};
    return labels;
}

void old_labels_free(struct old_labels *labels)
{
    g_hash_table_unref(labels->read_segments);
    g_hash_table_unref(labels->by_thread);
    g_string_chunk_free(labels->texts);
    g_free(labels);
}

static void on_label(void *state, const struct evl_event *event)
{
    struct old_labels *labels = state;
    struct evl_thread_label label = evl_decode_thread_label(event);
    g_hash_table_insert(labels->by_thread, id_key(label.thread),
                        (void *)bytes_in_chunk(labels->texts, label.text).data);
}

static void read_segment(struct old_labels *labels, size_t index)
{
    static const enum evl_id ids[] = {EVL_THREAD_LABEL};
    static const struct observer observer = {
        .event = on_label, .event_ids = ids, .event_id_count = COUNT_OF(ids)};
    if (index >= labels->segment ||
        g_hash_table_size(labels->read_segments) == MOST_SEGMENTS_READ ||
        !g_hash_table_add(labels->read_segments, id_key(index)))
        return;
    struct segment segment = labels->reading->trace->segments.items[index];
    log_run_observer(&labels->reading->log, (struct range){segment.from_ns, segment_end(segment)},
                     &observer, labels);
}

struct evl_bytes old_label_of(void *state, uint32_t thread)
{
    struct old_labels *labels = state;
    const struct trace *trace = labels->reading->trace;
    size_t whole = trace->milestones[labels->segment].last_whole;
    if (whole == labels->segment)
        return (struct evl_bytes){};
    const struct checkpoint *checkpoint = trace->milestones[whole].checkpoint;
    struct evl_bytes saved =
        checkpoint ? checkpoint_label(checkpoint, thread) : (struct evl_bytes){};
    if (saved.data)
        return saved;

    size_t birth = trace_birth_of(trace, thread);
    const char *label = g_hash_table_lookup(labels->by_thread, id_key(thread));
    for (size_t index = MAX(birth, whole); !label && index <= birth + 1; index++) {
        read_segment(labels, index);
        label = g_hash_table_lookup(labels->by_thread, id_key(thread));
    }
    return label ? bytes_of(label) : (struct evl_bytes){};
}
