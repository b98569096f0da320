#include "viewer/rows.h"

/* The rows that were used longest ago are dropped beyond these. */
static constexpr guint MOST_ROWS = 256;
static constexpr size_t MOST_ROW_BYTES = 64 * MIB;

static const struct painter *const OF_THREAD[] = {&THREAD_PAINTER, nullptr};
static const struct painter *const OF_GROUP[] = {&GROUP_PAINTER, nullptr};

static void row_clear(void *item)
{
    struct subject_row *row = item;
    g_free((char *)row->subject.group);
    layer_free(row->layer);
}

void row_release(struct subject_row *row)
{
    g_atomic_rc_box_release_full(row, row_clear);
}

void rows_clear(struct trace *trace)
{
    while (trace->rows.head)
        row_release(g_queue_pop_head(&trace->rows));
}

static struct subject_row *find_row(struct trace *trace, uint32_t thread, const char *group)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&trace->rows_lock);
    for (GList *link = trace->rows.head; link; link = link->next) {
        const struct subject *subject = &((struct subject_row *)link->data)->subject;
        if (subject->thread == thread && g_strcmp0(subject->group, group) == 0) {
            g_queue_unlink(&trace->rows, link);
            g_queue_push_head_link(&trace->rows, link);
            return g_atomic_rc_box_acquire(link->data);
        }
    }
    return nullptr;
}

static void keep_row(struct trace *trace, struct subject_row *row)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&trace->rows_lock);
    guint kept = 0;
    size_t bytes = 0;
    for (const GList *link = trace->rows.head; link && kept < MOST_ROWS; link = link->next) {
        const struct subject_row *older = link->data;
        bytes += track_size(layer_find(older->layer, older->track));
        kept += bytes <= MOST_ROW_BYTES;
    }
    while (trace->rows.length > kept)
        row_release(g_queue_pop_tail(&trace->rows));
    g_queue_push_head(&trace->rows, g_atomic_rc_box_acquire(row));
}

struct subject_row *row_acquire(struct reading *reading, uint32_t thread, const char *group)
{
    struct trace *trace = reading->trace;
    struct subject_row *row = find_row(trace, thread, group);
    if (row)
        return row;
    row = g_atomic_rc_box_new(struct subject_row);
    *row = (struct subject_row){
        .subject = {.thread = thread, .group = g_strdup(group)},
        .painters = group ? OF_GROUP : OF_THREAD,
        .track = {group ? TRACK_GROUP : TRACK_THREAD},
        .layer = layer_of_index(&trace->segments, trace->span.from_ns),
    };
    layer_track(row->layer, row->track);
    reading_paint(reading, row->layer, row->painters, &row->subject,
                  group ? 0 : trace->milestones[trace_birth_of(trace, thread)].last_whole,
                  UINT64_MAX);

    if (reading->log.error.status < 0 || supervisor_says_stop(reading->log.supervisor)) {
        row_release(row);
        return nullptr;
    }
    keep_row(trace, row);
    return row;
}
