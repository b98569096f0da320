#include "viewer/viewer.h"

#include "support/units.h"
#include "viewer/file_watch.h"

#include <stdatomic.h>

/* A log that is large, or slow to read, first shows this much of its start. */
static constexpr uint64_t PREVIEW_BYTES = 48 * MIB;
static constexpr uint64_t SMALLEST_PREVIEWED_FILE = 1024 * MIB;

struct viewer {
    struct view_options options;
    atomic_bool is_stopping;

    GMutex lock; /* guards the rest */
    struct status status;
    char *notice;
    bool is_unreadable;
    struct file_watch *file; /* may be null */
};

struct viewer *viewer_new(const char *name, struct view_options options)
{
    struct viewer *viewer = g_new0(struct viewer, 1);
    viewer->options = options;
    viewer->status.name = g_strdup(name);
    g_mutex_init(&viewer->lock);
    return viewer;
}

void viewer_free(struct viewer *viewer)
{
    g_clear_pointer(&viewer->status.trace, trace_release);
    g_clear_pointer(&viewer->file, file_watch_free);
    g_free((char *)viewer->status.name);
    g_free(viewer->notice);
    g_mutex_clear(&viewer->lock);
    g_free(viewer);
}

void viewer_stop(struct viewer *viewer)
{
    viewer->is_stopping = true;
}

bool viewer_is_stopping(void *viewer)
{
    return ((struct viewer *)viewer)->is_stopping;
}

void viewer_set_notice(struct viewer *viewer, const char *notice)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&viewer->lock);
    g_free(viewer->notice);
    viewer->notice = g_strdup(notice);
}

static void publish(struct viewer *viewer, struct trace *trace, enum phase phase)
{
    g_mutex_lock(&viewer->lock);
    struct trace *old = viewer->status.trace;
    viewer->status.trace = trace ? trace_acquire(trace) : nullptr;
    viewer->status.phase = phase;
    viewer->status.generation++;
    g_mutex_unlock(&viewer->lock);
    g_clear_pointer(&old, trace_release);
}

static void build_and_publish(struct viewer *viewer, struct trace *trace, enum phase phase)
{
    g_autofree char *failure = trace_build(trace, (struct supervisor){viewer_is_stopping, viewer});
    if (failure) {
        viewer_set_notice(viewer, failure);
        g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&viewer->lock);
        viewer->is_unreadable = true;
    }
    publish(viewer, trace, phase);
    trace_release(trace);
}

void viewer_show(struct viewer *viewer, struct log *snapshot, enum phase phase)
{
    if (snapshot)
        build_and_publish(viewer, trace_new(snapshot, viewer->options), phase);
    else
        publish(viewer, nullptr, phase);
}

struct loading {
    struct viewer *viewer;
    struct log *log;
    void (*on_valid)(void *state); /* null once it has been called */
    void *state;
    bool has_preview;
};

static void tell_if_first(struct loading *loading)
{
    if (loading->on_valid)
        loading->on_valid(loading->state);
    loading->on_valid = nullptr;
}

static void on_progress(void *state)
{
    struct loading *loading = state;
    struct viewer *viewer = loading->viewer;
    struct log *log = loading->log;
    tell_if_first(loading);

    /* While a plain file is read, a second thread takes its second half. */
    bool is_plain = log->source.kind == EVL_SOURCE_FILE;
    double share = share_of(evl_source_consumed(&log->source), log->source.file_size);
    g_mutex_lock(&viewer->lock);
    viewer->status.share_read = MIN(1, is_plain ? 2 * share : share);
    g_mutex_unlock(&viewer->lock);

    bool is_quick = is_plain && log->source.file_size < SMALLEST_PREVIEWED_FILE;
    if (!is_quick && !loading->has_preview && log->scanner.health.bytes >= PREVIEW_BYTES) {
        loading->has_preview = true;
        viewer_show(viewer, log_snapshot(log), PHASE_READING);
    }
}

void viewer_load(struct viewer *viewer, struct log *log, const char *path,
                 void (*on_valid)(void *state), void *state)
{
    struct loading loading = {viewer, log, on_valid, state};
    log->hides_progress = true;
    log_sort(log, on_progress, &loading);
    tell_if_first(&loading);
    if (path) {
        g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&viewer->lock);
        viewer->file = file_watch_new(log, path);
    }
    struct trace *trace = trace_new(log_snapshot(log), viewer->options);
    publish(viewer, trace, PHASE_INDEXING);
    build_and_publish(viewer, trace, PHASE_READY);
}

struct view view_begin(struct viewer *viewer)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&viewer->lock);
    struct view view = {viewer->status, viewer->is_unreadable};
    const char *change =
        viewer->file ? file_watch_check(viewer->file, &view.is_unreadable) : nullptr;
    view.status.notice = g_strdup(change ? change : viewer->notice);
    if (view.status.trace)
        trace_acquire(view.status.trace);
    return view;
}

void view_end(struct view *view)
{
    g_free((char *)view->status.notice);
    g_clear_pointer(&view->status.trace, trace_release);
}
