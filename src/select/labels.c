#include "select/labels.h"

static constexpr int LABELS_AHEAD = 1 << 16;

struct label {
    size_t size;
    uint8_t text[];
};

struct labels {
    struct pass ahead;
    GHashTable *by_thread;
};

static void keep_label(struct labels *labels, struct evl_thread_label labelling)
{
    struct label *label = g_malloc(sizeof *label + labelling.text.size);
    label->size = labelling.text.size;
    memcpy(label->text, labelling.text.data, label->size);
    g_hash_table_insert(labels->by_thread, id_key(labelling.thread), label);
}

static bool read_ahead(struct labels *labels)
{
    const struct evl_event *event = pass_next(&labels->ahead);
    if (!event)
        return false;
    struct evl_thread_label labelling = evl_decode_thread_label(event);
    if (!g_hash_table_contains(labels->by_thread, id_key(labelling.thread)))
        keep_label(labels, labelling);
    return true;
}

struct labels *labels_new(struct log *log)
{
    struct labels *labels = g_new(struct labels, 1);
    labels->ahead = pass_begin_with(log, EVL_THREAD_LABEL);
    labels->by_thread = id_table_new(g_free);
    int count = 0;
    while (count < LABELS_AHEAD && read_ahead(labels))
        count++;
    return labels;
}

void labels_free(struct labels *labels)
{
    pass_end(&labels->ahead);
    g_hash_table_unref(labels->by_thread);
    g_free(labels);
}

void labels_advance(struct labels *labels, const struct evl_event *event)
{
    if (event->id == EVL_THREAD_LABEL) {
        struct evl_thread_label labelling = evl_decode_thread_label(event);
        struct evl_bytes kept = labels_find(labels, labelling.thread);
        if (kept.data && !bytes_equal(kept, labelling.text))
            keep_label(labels, labelling);
        read_ahead(labels);
    } else if (event->id == EVL_STOP_THREAD) {
        struct evl_stop_thread stop = evl_decode_stop_thread(event);
        if (stop.status == EVL_STOP_FINISHED)
            g_hash_table_remove(labels->by_thread, id_key(stop.thread));
    }
}

struct evl_bytes labels_find(void *labels, uint32_t thread)
{
    const struct label *label =
        g_hash_table_lookup(((struct labels *)labels)->by_thread, id_key(thread));
    return label ? (struct evl_bytes){label->text, label->size} : (struct evl_bytes){};
}
