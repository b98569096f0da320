/* Caps, their states, and the processes that they belong to. */
#include "model/internal.h"
#include "support/limits.h"

struct process *process_add(struct model *model, uint32_t capset)
{
    check_limit(LIMIT_PROCESSES, model->processes->len + 1);
    struct process *process = g_new0(struct process, 1);
    process->index = model->processes->len;
    process->capset = capset;
    process->caps = g_ptr_array_new();
    g_ptr_array_add(model->processes, process);
    return process;
}

static struct process *find_process(const struct model *model, uint32_t capset)
{
    for (guint i = 0; i < model->processes->len; i++) {
        struct process *process = model->processes->pdata[i];
        if (process->capset == capset)
            return process;
    }
    return nullptr;
}

/* A log that declares no processes, as old and restarted ones do not, is of a single one. */
struct process *process_of_capset(struct model *model, uint32_t capset)
{
    if (model->processes->len == 0)
        return process_add(model, capset);
    struct process *process = find_process(model, capset);
    return process ? process : model->processes->pdata[0];
}

void process_free(void *process)
{
    struct process *freed = process;
    bytes_free(freed->runtime);
    bytes_free(freed->arguments);
    g_ptr_array_unref(freed->caps);
    g_free(freed);
}

/* Pages of zeros cost nothing until they are written, so a high number is as cheap as a low one. */
static void make_room_for_cap(struct model *model, uint16_t number)
{
    g_free((void *)model->caps_by_number);
    model->cap_number_limit = 2 * ((size_t)number + 1);
    model->caps_by_number = g_new0(struct cap *, model->cap_number_limit);
    for (guint i = 0; i < model->caps->len; i++) {
        struct cap *cap = model->caps->pdata[i];
        model->caps_by_number[cap->number] = cap;
    }
}

struct cap *cap_add(struct model *model, uint16_t number)
{
    check_limit(LIMIT_CAPS, model->caps->len + 1);
    if (number >= model->cap_number_limit)
        make_room_for_cap(model, number);
    struct cap *cap = g_new0(struct cap, 1);
    cap->number = number;
    cap->index = model->caps->len;
    cap->process = process_of_capset(model, 0);
    cap->is_enabled = true;
    cap->state = CAP_IDLE;
    cap->since_ns = model->outline.span.from_ns;
    model->enabled_caps++;
    model->caps_by_number[number] = cap;
    g_ptr_array_add(model->caps, cap);
    g_ptr_array_add(cap->process->caps, cap);
    return cap;
}

void cap_free(void *cap)
{
    bytes_free(((struct cap *)cap)->collection.last_thread_label);
    g_free(cap);
}

void cap_end_interval(struct model *model, struct cap *cap)
{
    struct cap_interval interval = {cap, cap->state, range_since(model, cap->since_ns),
                                    cap->runner};
    if (interval.range.to_ns > interval.range.from_ns)
        TELL(model, cap_interval, &interval);
    cap->since_ns = model->now_ns;
}

static enum cap_state current_state(const struct cap *cap)
{
    if (cap->thread)
        return CAP_RUNNING;
    if (cap->gc_part == GC_WORKING)
        return CAP_COLLECTING;
    if (cap->gc_part == GC_STANDING_BY || (process_is_stopped(cap->process) && cap->is_enabled))
        return CAP_WAITING;
    return CAP_IDLE;
}

void cap_update_state(struct model *model, struct cap *cap)
{
    enum cap_state state = current_state(cap);
    if (state == cap->state)
        return;
    cap_end_interval(model, cap);
    cap->state = state;
    cap->runner = cap->thread;
}

static void set_enabled(struct model *model, uint16_t number, bool is_enabled)
{
    struct cap *cap = cap_named(model, number);
    if (!cap || cap->is_enabled == is_enabled)
        return;
    cap_end_interval(model, cap);
    cap->is_enabled = is_enabled;
    model->enabled_caps = is_enabled ? model->enabled_caps + 1 : model->enabled_caps - 1;
    cap_update_state(model, cap);
}

static void on_cap_create(struct model *model, uint16_t number)
{
    /* The time before a cap existed is told as that of a disabled cap. */
    if (!model_cap(model, number) && number != EVL_NO_CAP) {
        cap_add(model, number)->is_enabled = false;
        model->enabled_caps--;
    }
    set_enabled(model, number, true);
}

static void on_assign_cap(struct model *model, struct evl_capset_assign_cap assignment)
{
    struct process *process = find_process(model, assignment.capset);
    struct cap *cap = cap_named(model, assignment.cap);
    if (!process || !cap || cap->process == process)
        return;
    collection_close(model, cap);
    if (cap->thread)
        thread_lose_track(model, cap->thread);
    g_ptr_array_remove(cap->process->caps, cap);
    g_ptr_array_add(process->caps, cap);
    cap->process = process;
}

static void replace_bytes(struct evl_bytes *kept, struct evl_bytes bytes)
{
    bytes_free(*kept);
    *kept = bytes_copy(bytes);
}

static void on_identity_event(struct model *model, const struct evl_event *event)
{
    switch (event->id) {
    case EVL_CAPSET_CREATE: {
        struct evl_capset_create create = evl_decode_capset_create(event);
        if (create.type == EVL_CAPSET_OS_PROCESS && !find_process(model, create.capset))
            process_add(model, create.capset);
        break;
    }
    case EVL_RTS_IDENTIFIER: {
        struct evl_rts_identifier runtime = evl_decode_rts_identifier(event);
        replace_bytes(&process_of_capset(model, runtime.capset)->runtime, runtime.text);
        break;
    }
    case EVL_PROGRAM_ARGS: {
        struct evl_program_args arguments = evl_decode_program_args(event);
        replace_bytes(&process_of_capset(model, arguments.capset)->arguments, arguments.strings);
        break;
    }
    case EVL_HEAP_INFO_GHC: {
        struct evl_heap_info_ghc info = evl_decode_heap_info_ghc(event);
        struct process *process = process_of_capset(model, info.capset);
        process->heap_info = info;
        process->has_heap_info = true;
        break;
    }
    default:
        break;
    }
}

void on_process_event(struct model *model, const struct evl_event *event)
{
    switch (event->id) {
    case EVL_CAP_CREATE:
        on_cap_create(model, evl_decode_cap_create(event).cap);
        break;
    case EVL_CAP_ENABLE:
        set_enabled(model, evl_decode_cap_enable(event).cap, true);
        break;
    case EVL_CAP_DISABLE:
        set_enabled(model, evl_decode_cap_disable(event).cap, false);
        break;
    case EVL_CAP_DELETE:
        set_enabled(model, evl_decode_cap_delete(event).cap, false);
        break;
    case EVL_CONC_SYNC_BEGIN:
    case EVL_CONC_SYNC_END:
        on_sync(model, event->id == EVL_CONC_SYNC_BEGIN);
        break;
    case EVL_CAPSET_ASSIGN_CAP:
        on_assign_cap(model, evl_decode_capset_assign_cap(event));
        break;
    default:
        on_identity_event(model, event);
    }
}
