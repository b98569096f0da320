/* The life of the trace. One lock keeps apart all the calls that change it, and forks. */
#include "base/options.h"
#include "write/buffers.h"
#include "write/classes.h"
#include "write/failure.h"
#include "write/flusher.h"
#include "write/lines.h"
#include "write/post.h"
#include "write/registry.h"

#include <pthread.h>

static pthread_once_t fork_handlers_once = PTHREAD_ONCE_INIT;
static pthread_mutex_t control_lock = PTHREAD_MUTEX_INITIALIZER;
static bool is_running;

static void stop_posting(void)
{
    evl_route_events(0, false, false);
    evl_lines_stop();
    is_running = false;
}

/* With every lock in hand, the child inherits no state that another thread was changing. */
static void before_fork(void)
{
    pthread_mutex_lock(&control_lock);
    evl_buffers_before_fork();
    evl_lines_before_fork();
}

static void after_fork(bool is_child)
{
    evl_lines_after_fork();
    evl_buffers_after_fork(is_child);
    if (is_child) {
        stop_posting();
        evl_flusher_forget();
        evl_forget_losses();
    }
    pthread_mutex_unlock(&control_lock);
}

static void after_fork_in_parent(void)
{
    after_fork(false);
}

static void after_fork_in_child(void)
{
    after_fork(true);
}

static void add_fork_handlers(void)
{
    pthread_atfork(before_fork, after_fork_in_parent, after_fork_in_child);
}

static void lock_control(void)
{
    pthread_once(&fork_handlers_once, add_fork_handlers);
    pthread_mutex_lock(&control_lock);
}

static enum evl_status unlock_control(enum evl_status status)
{
    pthread_mutex_unlock(&control_lock);
    return status;
}

#define UNDER_CONTROL(call) (lock_control(), unlock_control(call))

static enum evl_status start(struct evl_any_sink sink, const struct evl_trace_options *given)
{
    if (is_running)
        return evl_fail(evl_new_error(), EVL_ERROR_USAGE,
                        "a trace is running already; call evl_trace_stop() first");
    struct evl_trace_options options;
    struct evl_class_choice choice;
    enum evl_status status = evl_take_options(&options, sizeof options, given, evl_new_error());
    if (status == EVL_OK)
        status = evl_parse_classes(options.classes, &choice);
    if (status == EVL_OK)
        status = evl_buffers_connect(sink);
    if (status == EVL_OK && options.flush_interval_ns > 0) {
        status = evl_flusher_start(options.flush_interval_ns);
        if (status != EVL_OK)
            evl_buffers_disconnect();
    }
    if (status != EVL_OK)
        return status;

    bool to_log = sink.kind != EVL_SINK_NONE;
    bool to_stderr = options.also_stderr || !to_log;
    if (to_stderr)
        evl_lines_start(choice.has_times);
    evl_route_events(choice.classes, to_log, to_stderr);
    is_running = true;
    evl_registry_repeat();
    return EVL_OK;
}

static enum evl_status stop(void)
{
    if (!is_running)
        return EVL_OK;
    stop_posting();
    evl_flusher_stop();
    evl_buffers_disconnect();
    return evl_loss_status();
}

static enum evl_status shut_down(void)
{
    evl_registry_clear();
    enum evl_status status = stop();
    evl_buffers_free();
    return status;
}

static enum evl_status flush(void)
{
    evl_buffers_flush();
    return evl_loss_status();
}

enum evl_status evl_trace_start_file(const char *path, const struct evl_trace_options *options)
{
    if (!path)
        return evl_fail(evl_new_error(), EVL_ERROR_USAGE, "the log's path is null");
    struct evl_any_sink sink = {.kind = EVL_SINK_FILE, .path = path};
    return UNDER_CONTROL(start(sink, options));
}

enum evl_status evl_trace_start_fd(int fd, const struct evl_trace_options *options)
{
    struct evl_any_sink sink = {.kind = EVL_SINK_FD, .fd = fd};
    return UNDER_CONTROL(start(sink, options));
}

enum evl_status evl_trace_start_sink(const struct evl_sink *sink,
                                     const struct evl_trace_options *options)
{
    if (!sink || !sink->write)
        return evl_fail(evl_new_error(), EVL_ERROR_USAGE, "a sink needs its `write` function");
    struct evl_any_sink callbacks = {.kind = EVL_SINK_CALLBACKS, .callbacks = *sink};
    return UNDER_CONTROL(start(callbacks, options));
}

enum evl_status evl_trace_start_stderr(const struct evl_trace_options *options)
{
    return UNDER_CONTROL(start((struct evl_any_sink){}, options));
}

enum evl_status evl_trace_flush(void)
{
    return UNDER_CONTROL(flush());
}

enum evl_status evl_trace_stop(void)
{
    return UNDER_CONTROL(stop());
}

enum evl_status evl_trace_shutdown(void)
{
    return UNDER_CONTROL(shut_down());
}

enum evl_status evl_trace_announce(const struct evl_process *process)
{
    return UNDER_CONTROL(evl_registry_announce(process));
}

enum evl_status evl_cap_add(uint16_t cap)
{
    return UNDER_CONTROL(evl_registry_add_cap(cap));
}

enum evl_status evl_cap_disable(uint16_t cap)
{
    return UNDER_CONTROL(evl_registry_set_enabled(cap, false));
}

enum evl_status evl_cap_enable(uint16_t cap)
{
    return UNDER_CONTROL(evl_registry_set_enabled(cap, true));
}

enum evl_status evl_capset_create(uint32_t capset, enum evl_capset_type type)
{
    return UNDER_CONTROL(evl_registry_create_capset(capset, type));
}

enum evl_status evl_capset_delete(uint32_t capset)
{
    return UNDER_CONTROL(evl_registry_delete_capset(capset));
}

enum evl_status evl_capset_assign_cap(uint32_t capset, uint16_t cap)
{
    return UNDER_CONTROL(evl_registry_set_member(capset, cap, true));
}

enum evl_status evl_capset_remove_cap(uint32_t capset, uint16_t cap)
{
    return UNDER_CONTROL(evl_registry_set_member(capset, cap, false));
}
