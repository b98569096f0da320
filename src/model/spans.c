/*
 * A STOP ends the span with its key on its own thread or, failing that, the oldest on any thread. A
 * repeated START on one thread nests inside the first, and only the outer pair counts.
 */
#include "model/spans.h"

#include "model/checkpoint.h"
#include "support/limits.h"

/* A thread that starts spans for others to stop can have any number open. */
static constexpr int OWN_SPANS_SEARCHED = 32;

/* Keys come back again and again, so they are kept for a while after their last span. */
static constexpr guint FEWEST_KEYS_TO_SWEEP = 4096;

static constexpr unsigned TALLEST_BAND = 4;

struct key {
    struct evl_bytes text;
    void *name;
    GQueue open; /* oldest first */
    uint8_t copy[];
};

struct open_span {
    GList of_thread, of_key; /* links, whose data is this span */
    struct key *key;         /* null for a span with a serial */
    unsigned depth;
    const struct process *process;
    struct thread *thread; /* null once it is gone */
    struct span span;      /* its times are those at the start, until the thread is gone */
    uint64_t stopped_ns;   /* model_stopped_ns() since when it has had no thread */
};

struct spans {
    struct model *model;
    struct span_prefixes prefixes;
    struct span_observer observer;
    size_t slot;       /* a GQueue of each thread's open spans, innermost first */
    GQueue threadless; /* the same for the spans with no thread */
    GHashTable *keys;
    guint sweep_size;
    GHashTable *serials; /* open spans; null for one whose end came first */
    GPtrArray *spare;
    uint64_t stray_ends;
    uint64_t taken_rows; /* a bit for each */
    unsigned deepest;    /* the most spans that one has been inside */
};

static GQueue *spans_of(struct spans *spans, struct thread *thread)
{
    return thread ? thread_slot(thread, spans->slot) : &spans->threadless;
}

static const struct process *process_of(const struct spans *spans, const struct evl_event *event)
{
    const struct cap *cap = model_cap(spans->model, event->cap);
    return cap ? cap->process : nullptr;
}

static uint64_t stopped_ns_of(const struct spans *spans, const struct open_span *open)
{
    return open->process ? model_stopped_ns(spans->model, open->process) : 0;
}

/* An outermost span looks for enough free rows that those inside it can lie right below it. */
static uint8_t free_row(const struct spans *spans, const struct open_span *parent)
{
    unsigned height = MIN(spans->deepest + 1U, TALLEST_BAND);
    for (unsigned row = 0; !parent && row < SPAN_ROWS; row += height) {
        if ((spans->taken_rows >> row) % (1U << height) == 0)
            return (uint8_t)row;
    }
    uint64_t above = parent ? (UINT64_C(2) << parent->span.row) - 1 : 0;
    return (uint8_t)MIN(__builtin_ctzll(~(spans->taken_rows | above)), SPAN_ROWS);
}

static struct open_span *allocate_span(struct spans *spans)
{
    if (spans->spare->len > 0)
        return g_ptr_array_steal_index_fast(spans->spare, spans->spare->len - 1);
    check_limit(LIMIT_OPEN_SPANS, spans->model->open_spans + 1);
    return g_new(struct open_span, 1);
}

static struct open_span *open_span_new(struct spans *spans, const struct process *process,
                                       struct thread *thread, struct span span)
{
    struct open_span *open = allocate_span(spans);
    open->of_thread = open->of_key = (GList){.data = open};
    open->key = nullptr;
    open->depth = 1;
    open->process = process;
    open->thread = thread;
    open->span = span;
    open->stopped_ns = stopped_ns_of(spans, open);
    g_queue_push_head_link(spans_of(spans, thread), &open->of_thread);
    spans->taken_rows |= UINT64_C(1) << span.row;
    spans->model->open_spans++;
    return open;
}

static struct open_span *begin(struct spans *spans, const struct evl_event *event, void *name)
{
    struct thread *thread = model_running_thread(spans->model, event);
    const GQueue *outer = thread ? spans_of(spans, thread) : &(GQueue){};
    if (UNLIKELY(outer->length > spans->deepest)) {
        spans->deepest = outer->length;
        check_limit(LIMIT_SPAN_DEPTH, spans->deepest + 1);
    }
    struct span span = {
        .name = name,
        .start_ns = event->time_ns,
        .row = free_row(spans, outer->head ? outer->head->data : nullptr),
        .thread = thread ? thread->id : 0,
    };
    if (thread)
        model_count_thread_times(spans->model, thread, &span.times);
    return open_span_new(spans, process_of(spans, event), thread, span);
}

/* For the time when a span had no thread, only the collections are known. */
static void account_for_rest(const struct spans *spans, struct open_span *open)
{
    struct thread_times *times = &open->span.times;
    uint64_t rest_ns = range_length(open->span.range);
    for (size_t state = 0; state < THREAD_STATE_COUNT; state++)
        rest_ns = sub_capped(rest_ns, times->ns[state]);
    uint64_t gc_ns = min_u64(rest_ns, stopped_ns_of(spans, open) - open->stopped_ns);
    times->ns[THREAD_IN_GC] += gc_ns;
    times->ns[THREAD_ON_OTHER] += rest_ns - gc_ns;
}

static void end(struct spans *spans, struct open_span *open, bool is_finished)
{
    const struct model *model = spans->model;
    struct span *span = &open->span;
    span->is_finished = is_finished;
    span->range = (struct range){range_clamp(model->range, span->start_ns),
                                 range_clamp(model->range, model->now_ns)};
    if (open->thread) {
        model_count_thread_times(model, open->thread, &span->times);
        span->thread_label = open->thread->label;
    } else {
        account_for_rest(spans, open);
    }
    if (range_length(span->range) > 0 || range_has(model->range, span->start_ns))
        spans->observer.span(spans->observer.state, span);

    if (!open->thread)
        bytes_free(span->thread_label);
    g_queue_unlink(spans_of(spans, open->thread), &open->of_thread);
    if (open->key)
        g_queue_unlink(&open->key->open, &open->of_key);
    g_ptr_array_add(spans->spare, open);
    spans->taken_rows &= ~(UINT64_C(1) << span->row);
    spans->model->open_spans--;
}

static struct open_span *find_own(struct spans *spans, const struct evl_event *event,
                                  struct evl_bytes key)
{
    struct thread *thread = model_running_thread(spans->model, event);
    const GList *link = thread ? spans_of(spans, thread)->head : nullptr;
    for (int i = 0; link && i < OWN_SPANS_SEARCHED; i++, link = link->next) {
        struct open_span *open = link->data;
        if (open->key && bytes_equal(open->key->text, key))
            return open;
    }
    return nullptr;
}

static gboolean is_unused(void *key, void *, void *)
{
    return ((struct key *)key)->open.length == 0;
}

static struct key *key_of(struct spans *spans, const struct span_message *message)
{
    struct key *key = g_hash_table_lookup(spans->keys, &message->key);
    if (key)
        return key;
    if (g_hash_table_size(spans->keys) >= spans->sweep_size) {
        g_hash_table_foreach_remove(spans->keys, is_unused, nullptr);
        spans->sweep_size = FEWEST_KEYS_TO_SWEEP + (2 * g_hash_table_size(spans->keys));
    }
    key = g_malloc0(sizeof *key + message->key.size);
    if (message->key.size > 0)
        memcpy(key->copy, message->key.data, message->key.size);
    key->text = (struct evl_bytes){key->copy, message->key.size};
    key->name = named_table_get(spans->observer.names, message->name);
    g_hash_table_add(spans->keys, key);
    return key;
}

static void on_start(struct spans *spans, const struct evl_event *event,
                     const struct span_message *message)
{
    struct key *key = key_of(spans, message);
    struct open_span *open = key->open.length > 0 ? find_own(spans, event, message->key) : nullptr;
    if (open) {
        open->depth++;
        return;
    }
    open = begin(spans, event, key->name);
    open->key = key;
    g_queue_push_tail_link(&key->open, &open->of_key);
}

static void on_stop(struct spans *spans, const struct evl_event *event,
                    const struct span_message *message)
{
    struct open_span *open = find_own(spans, event, message->key);
    if (!open) {
        struct key *key = g_hash_table_lookup(spans->keys, &message->key);
        open = key ? g_queue_peek_head(&key->open) : nullptr;
    }
    if (!open)
        spans->stray_ends += model_in_range(spans->model);
    else if (--open->depth == 0)
        end(spans, open, true);
}

static void on_serial(struct spans *spans, const struct evl_event *event,
                      const struct span_message *message)
{
    constexpr int process_shift = 52;
    const struct process *process = process_of(spans, event);
    void *serial = id_key(message->serial ^ ((process ? process->index : 0) << process_shift));
    void *earlier = nullptr;
    bool is_known = g_hash_table_steal_extended(spans->serials, serial, nullptr, &earlier);
    if (earlier)
        end(spans, earlier, message->kind == SPAN_END_SERIAL);

    if (message->kind == SPAN_END_SERIAL) {
        if (!earlier) {
            check_limit(LIMIT_OPEN_SPANS, g_hash_table_size(spans->serials) + 1);
            g_hash_table_insert(spans->serials, serial, nullptr);
            spans->stray_ends += model_in_range(spans->model);
        }
        return;
    }
    struct open_span *open =
        begin(spans, event, named_table_get(spans->observer.names, message->name));
    if (is_known && !earlier) {
        /* Its end was logged on another cap, and sorted first. */
        spans->stray_ends = sub_capped(spans->stray_ends, model_in_range(spans->model));
        end(spans, open, true);
    } else {
        g_hash_table_insert(spans->serials, serial, open);
    }
}

static void on_message(void *state, const struct evl_event *event)
{
    struct spans *spans = state;
    struct span_message message;
    read_span_message(event, &spans->prefixes, &message);
    if (message.kind == SPAN_START)
        on_start(spans, event, &message);
    else if (message.kind == SPAN_STOP)
        on_stop(spans, event, &message);
    else if (message.kind != SPAN_NONE)
        on_serial(spans, event, &message);
}

/* Another thread may still end the spans of one that is gone. */
static void on_thread_gone(void *state, struct thread *thread)
{
    struct spans *spans = state;
    for (GList *link; (link = g_queue_pop_tail_link(spans_of(spans, thread)));) {
        struct open_span *open = link->data;
        model_count_thread_times(spans->model, thread, &open->span.times);
        open->span.thread_label = bytes_copy_unless_null(thread->label);
        open->stopped_ns = stopped_ns_of(spans, open);
        open->thread = nullptr;
        g_queue_push_head_link(&spans->threadless, link);
    }
}

static void on_finish(void *state)
{
    struct spans *spans = state;
    while (spans->threadless.tail)
        end(spans, spans->threadless.tail->data, false);
}

/* An open span, or just a serial whose end came first. */
struct saved_span {
    struct evl_bytes name, key, thread_label;
    uint64_t start_ns, serial;
    size_t process; /* one more than its index, or 0 */
    uint32_t thread;
    unsigned depth;
    uint8_t row;
    bool has_live_thread;
};

static void save_span(struct checkpoint *checkpoint, const struct open_span *open, uint64_t serial)
{
    struct saved_span saved = {.serial = serial};
    if (open) {
        saved = (struct saved_span){
            .name = checkpoint_keep(checkpoint, *(const struct evl_bytes *)open->span.name),
            .key = checkpoint_keep(checkpoint, open->key ? open->key->text : (struct evl_bytes){}),
            .thread_label = checkpoint_keep(checkpoint, open->span.thread_label),
            .start_ns = open->span.start_ns,
            .serial = serial,
            .process = open->process ? open->process->index + 1 : 0,
            .thread = open->span.thread,
            .depth = open->depth,
            .row = open->span.row,
            .has_live_thread = open->thread != nullptr,
        };
    }
    g_array_append_val(checkpoint->spans, saved);
}

static void save_serial(void *serial, void *open, void *checkpoint)
{
    save_span(checkpoint, open, id_of_key(serial));
}

static void save_key(void *key, void *, void *checkpoint)
{
    for (const GList *link = ((struct key *)key)->open.head; link; link = link->next)
        save_span(checkpoint, link->data, 0);
}

static int by_start(const void *a, const void *b)
{
    const struct saved_span *one = a;
    const struct saved_span *other = b;
    int order = compare_u64(one->start_ns, other->start_ns);
    return order != 0 ? order : compare_u64(one->row, other->row);
}

static void on_save(void *state, struct checkpoint *checkpoint)
{
    struct spans *spans = state;
    checkpoint->spans = g_array_new(false, false, sizeof(struct saved_span));
    g_hash_table_foreach(spans->keys, save_key, checkpoint);
    g_hash_table_foreach(spans->serials, save_serial, checkpoint);
    g_array_sort(checkpoint->spans, by_start);
    checkpoint->deepest_span = spans->deepest;
}

static struct open_span *restore_span(struct spans *spans, const struct saved_span *saved)
{
    const struct model *model = spans->model;
    struct span span = {
        .name = named_table_get(spans->observer.names, saved->name),
        .start_ns = saved->start_ns,
        .row = saved->row,
        .thread = saved->thread,
        .thread_label = bytes_copy_unless_null(saved->thread_label),
    };
    struct open_span *open = open_span_new(
        spans, saved->process > 0 ? model->processes->pdata[saved->process - 1] : nullptr,
        saved->has_live_thread ? model_thread(model, saved->thread) : nullptr, span);
    open->depth = saved->depth;
    return open;
}

static void on_resume(void *state, const struct checkpoint *checkpoint)
{
    struct spans *spans = state;
    spans->deepest = checkpoint->deepest_span;
    for (guint i = 0; checkpoint->spans && i < checkpoint->spans->len; i++) {
        const struct saved_span *saved = &g_array_index(checkpoint->spans, struct saved_span, i);
        struct open_span *open = saved->name.data ? restore_span(spans, saved) : nullptr;
        if (!open || !saved->key.data) {
            g_hash_table_insert(spans->serials, id_key(saved->serial), open);
            continue;
        }
        open->key = key_of(spans, &(struct span_message){.key = saved->key, .name = saved->name});
        g_queue_push_tail_link(&open->key->open, &open->of_key);
    }
}

struct spans *spans_new(struct model *model, struct span_prefixes prefixes,
                        struct span_observer observer)
{
    static const enum evl_id ids[] = {EVL_USER_MSG, EVL_USER_BINARY_MSG};
    static const struct observer of_model = {
        .event = on_message,
        .event_ids = ids,
        .event_id_count = COUNT_OF(ids),
        .thread_gone = on_thread_gone,
        .save = on_save,
        .resume = on_resume,
        .finish = on_finish,
    };
    struct spans *spans = g_new(struct spans, 1);
    *spans = (struct spans){
        .model = model,
        .prefixes = prefixes,
        .observer = observer,
        .slot = model_add_thread_slot(model, sizeof(GQueue)),
        .keys = g_hash_table_new_full(bytes_key_hash, bytes_key_equal, g_free, nullptr),
        .sweep_size = FEWEST_KEYS_TO_SWEEP,
        .serials = id_table_new(nullptr),
        .spare = g_ptr_array_new_with_free_func(g_free),
    };
    if (model_has(model, EVL_USER_MSG) || model_has(model, EVL_USER_BINARY_MSG)) {
        model->reads_to_end = true;
        model_observe(model, &of_model, spans);
    }
    return spans;
}

void spans_free(struct spans *spans)
{
    g_hash_table_unref(spans->keys);
    g_hash_table_unref(spans->serials);
    g_ptr_array_unref(spans->spare);
    g_free(spans);
}

uint64_t spans_stray_ends(const struct spans *spans)
{
    return spans->stray_ends;
}
