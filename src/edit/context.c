/*
 * Nothing is made up: this remembers where the events are that describe each live thread, task and
 * cap, and marks them once something that is kept depends on them. Any such choice from a
 * consistent log is consistent.
 */
#include "edit/context.h"

#include "support/limits.h"

/* Events are known by their offsets, and 0 is none. */
struct thread_past {
    bool is_needed, has_finished;
    uint64_t creation, spark_creation, label;
    uint64_t run; /* that it is in */

    /* What put it in the state that it has when the range begins. */
    struct {
        uint16_t cap;
        uint64_t run, stop, wakeup, migration;
    } early;
};

struct task_past {
    bool is_needed;
    GArray *events; /* that are not marked yet */
};

struct cap_past {
    uint32_t thread;              /* the last that ran */
    uint64_t request, collection; /* that it is in */
    uint64_t allocated, spark_counters;
};

/* A wake-up or a label can come a little after its thread has finished. */
enum { REMEMBERED_FINISHES = 16384 };

struct context {
    struct keep *keep;
    bool is_in_range;
    GHashTable *threads, *tasks, *caps;
    GQueue finished; /* ids, the oldest first */
    uint64_t census; /* that is being written */
};

static void *past_of(GHashTable *table, uint64_t id, size_t size)
{
    void *past = g_hash_table_lookup(table, id_key(id));
    if (!past) {
        check_limit(LIMIT_THREADS, sub_capped(g_hash_table_size(table), REMEMBERED_FINISHES));
        past = g_malloc0(size);
        g_hash_table_insert(table, id_key(id), past);
    }
    return past;
}

static struct thread_past *thread_past(struct context *context, uint32_t id)
{
    return past_of(context->threads, id, sizeof(struct thread_past));
}

static struct cap_past *cap_past(struct context *context, uint16_t cap)
{
    return past_of(context->caps, cap, sizeof(struct cap_past));
}

/* Whether the filter would let such an event through, whatever its time and its thread. */
static bool admits(const struct context *context, enum evl_id id, uint16_t cap)
{
    const struct filter *filter = context->keep->filter;
    return evl_id_set_has(&filter->ids, id) && !filter->pattern &&
           (!filter->caps || g_hash_table_contains(filter->caps, id_key(cap)));
}

static void need_thread(struct context *context, struct thread_past *thread)
{
    if (!thread || thread->is_needed)
        return;
    struct keep *keep = context->keep;
    thread->is_needed = true;
    keep_mark(keep, thread->creation);
    keep_mark(keep, thread->spark_creation);
    keep_mark(keep, thread->label);
    if (thread->early.stop && admits(context, EVL_STOP_THREAD, thread->early.cap)) {
        keep_mark(keep, thread->early.run);
        keep_mark(keep, thread->early.stop);
        keep_mark(keep, thread->early.wakeup);
        keep_mark(keep, thread->early.migration);
    }
}

/* A start and its end are kept together or not at all. */
static void close_pair(struct context *context, uint64_t *start, const struct evl_event *end)
{
    struct keep *keep = context->keep;
    if (keep_is_marked(keep, *start) || keep_is_marked(keep, end->offset)) {
        keep_mark(keep, *start);
        keep_mark(keep, end->offset);
    }
    *start = 0;
}

static void describe_thread(struct context *context, const struct thread_past *thread,
                            uint64_t *description, const struct evl_event *event)
{
    *description = event->offset;
    if (thread->is_needed)
        keep_mark(context->keep, event->offset);
}

static void note_early_state(struct thread_past *thread, const struct evl_event *event)
{
    if (event->id == EVL_RUN_THREAD)
        thread->early = (typeof(thread->early)){.cap = event->cap, .run = event->offset};
    else if (event->id == EVL_STOP_THREAD)
        thread->early.stop = event->offset;
    else if (event->id == EVL_THREAD_WAKEUP || event->id == EVL_THREAD_RUNNABLE)
        thread->early.wakeup = event->offset;
    else if (event->id == EVL_MIGRATE_THREAD)
        thread->early.migration = event->offset;
}

static void note_finish(struct context *context, struct thread_past *thread, uint32_t id)
{
    thread->has_finished = true;
    g_queue_push_tail(&context->finished, id_key(id));
    if (context->finished.length <= REMEMBERED_FINISHES)
        return;
    void *oldest = g_queue_pop_head(&context->finished);
    const struct thread_past *forgotten = g_hash_table_lookup(context->threads, oldest);
    if (forgotten && forgotten->has_finished)
        g_hash_table_remove(context->threads, oldest);
}

static void follow_thread(struct context *context, const struct evl_event *event)
{
    struct evl_payload payload = evl_event_payload(event);
    uint32_t id = evl_take_THREAD(&payload);
    struct thread_past *thread = thread_past(context, id);
    if (!context->is_in_range)
        note_early_state(thread, event);

    if (event->id == EVL_CREATE_THREAD) {
        thread->has_finished = false; /* Mercury reuses ids */
        describe_thread(context, thread, &thread->creation, event);
    } else if (event->id == EVL_CREATE_SPARK_THREAD) {
        describe_thread(context, thread, &thread->spark_creation, event);
    } else if (event->id == EVL_THREAD_LABEL) {
        describe_thread(context, thread, &thread->label, event);
    } else if (event->id == EVL_RUN_THREAD) {
        thread->run = event->offset;
        cap_past(context, event->cap)->thread = id;
    } else if (event->id == EVL_STOP_THREAD) {
        close_pair(context, &thread->run, event);
        if (evl_decode_stop_thread(event).status == EVL_STOP_FINISHED)
            note_finish(context, thread, id);
    }
}

static void free_task(void *task)
{
    g_array_unref(((struct task_past *)task)->events);
    g_free(task);
}

/* A task's id is reused, so its life is kept whole. */
static void follow_task(struct context *context, const struct evl_event *event)
{
    struct evl_payload payload = evl_event_payload(event);
    uint64_t id = evl_take_TASK(&payload);
    struct task_past *task = past_of(context->tasks, id, sizeof *task);
    if (!task->events)
        task->events = g_array_new(false, false, sizeof event->offset);
    g_array_append_val(task->events, event->offset);

    task->is_needed |= keep_is_marked(context->keep, event->offset);
    if (task->is_needed) {
        for (guint i = 0; i < task->events->len; i++)
            keep_mark(context->keep, g_array_index(task->events, uint64_t, i));
        g_array_set_size(task->events, 0);
    }
    if (event->id == EVL_TASK_DELETE)
        g_hash_table_remove(context->tasks, id_key(id));
}

static void follow_cap(struct context *context, const struct evl_event *event)
{
    struct cap_past *cap = cap_past(context, event->cap);
    if (event->id == EVL_GC_START) {
        cap->collection = event->offset;
    } else if (event->id == EVL_GC_END) {
        close_pair(context, &cap->collection, event);
        cap->request = 0;
    } else if (event->id == EVL_HEAP_ALLOCATED) {
        cap->allocated = event->offset;
    } else if (event->id == EVL_SPARK_COUNTERS) {
        cap->spark_counters = event->offset;
    } else {
        cap->request = event->offset;
    }
}

static bool is_about_a_thread(enum evl_id id)
{
    const struct evl_schema *schema = evl_schema_of(id);
    return schema && evl_schema_is_current(schema) && schema->fields[0].type == EVL_FIELD_THREAD;
}

static void follow(struct context *context, const struct evl_event *event)
{
    if (is_about_a_thread(event->id))
        follow_thread(context, event);
    switch (event->id) {
    case EVL_TASK_CREATE:
    case EVL_TASK_MIGRATE:
    case EVL_TASK_DELETE:
        follow_task(context, event);
        break;
    case EVL_REQUEST_SEQ_GC:
    case EVL_REQUEST_PAR_GC:
    case EVL_GC_START:
    case EVL_GC_END:
    case EVL_HEAP_ALLOCATED:
    case EVL_SPARK_COUNTERS:
        follow_cap(context, event);
        break;
    case EVL_HEAP_PROF_SAMPLE_BEGIN:
    case EVL_HEAP_BIO_PROF_SAMPLE_BEGIN:
        context->census = event->offset;
        break;
    case EVL_HEAP_PROF_SAMPLE_COST_CENTRE:
    case EVL_HEAP_PROF_SAMPLE_STRING:
        if (keep_is_marked(context->keep, event->offset))
            keep_mark(context->keep, context->census);
        break;
    case EVL_HEAP_PROF_SAMPLE_END:
        close_pair(context, &context->census, event);
        break;
    default:
        break;
    }
}

static void need_all_named(struct context *context, const struct evl_event *event)
{
    keep_definitions_for(context->keep, event);
    struct id_places places = find_ids(context->keep->finder, event);
    for (const struct id_place *place = places.begin; place < places.end; place++) {
        uint64_t id;
        if (place->space == SPACE_THREAD && id_at(event, place, &id))
            need_thread(context, g_hash_table_lookup(context->threads, id_key(id)));
    }
}

/* What a cap is in the middle of when the range begins, and where its running totals stand. */
static void open_cap(void *key, void *value, void *state)
{
    struct context *context = state;
    struct keep *keep = context->keep;
    uint16_t number = (uint16_t)id_of_key(key);
    const struct cap_past *cap = value;

    GHashTable *wanted_threads = keep->filter->threads;
    struct thread_past *thread = g_hash_table_lookup(context->threads, id_key(cap->thread));
    if (thread && thread->run && thread->early.cap == number &&
        admits(context, EVL_RUN_THREAD, number) &&
        (!wanted_threads || g_hash_table_contains(wanted_threads, id_key(cap->thread)))) {
        need_thread(context, thread);
        keep_mark(keep, thread->run);
    }
    if (wanted_threads)
        return;
    if (admits(context, EVL_GC_START, number)) {
        keep_mark(keep, cap->request);
        keep_mark(keep, cap->collection);
    }
    if (admits(context, EVL_HEAP_ALLOCATED, number))
        keep_mark(keep, cap->allocated);
    if (admits(context, EVL_SPARK_COUNTERS, number))
        keep_mark(keep, cap->spark_counters);
}

static void enter_range(struct context *context)
{
    context->is_in_range = true;
    g_hash_table_foreach(context->caps, open_cap, context);
}

void mark_context(struct keep *keep, struct log *log)
{
    struct context context = {
        .keep = keep,
        .threads = id_table_new(g_free),
        .tasks = id_table_new(free_task),
        .caps = id_table_new(g_free),
    };
    struct range range = keep->filter->range;
    struct pass pass = pass_begin(log, evl_select_all());
    for (const struct evl_event *event; (event = pass_next(&pass));) {
        if (!context.is_in_range && event->time_ns >= range.from_ns)
            enter_range(&context);
        if (context.is_in_range && !range_has(range, event->time_ns))
            break;
        follow(&context, event);
        if (keep_is_marked(keep, event->offset))
            need_all_named(&context, event);
    }
    pass_end(&pass);
    g_queue_clear(&context.finished);
    g_hash_table_unref(context.threads);
    g_hash_table_unref(context.tasks);
    g_hash_table_unref(context.caps);
}
