#include "model/checkpoint.h"

#include "model/internal.h"

static constexpr size_t TEXT_BLOCK_SIZE = 512;
static constexpr size_t USUAL_LABEL_SIZE = 16;

/* Pointers are kept as numbers. The copies' own pointers must not be followed. */

struct saved_process {
    struct process copy;
    uint16_t leader;
};

struct saved_cap {
    struct cap copy;
    size_t process;
    uint16_t last_cap;
};

/* There can be a million of these, so they have only what outlasts the start of a range. */
struct saved_thread {
    uint32_t id, parent, owner, early_waker;
    struct evl_bytes label;
    uint64_t first_ns, since_ns, spark_start_ns, spark_ran_ns;
    uint16_t cap, stop_status;
    enum thread_state state;
    bool is_on_cap : 1, is_system : 1, is_spark_thread : 1, was_created : 1, in_spark : 1;
};

size_t checkpoint_estimate(const struct model *model)
{
    size_t threads = 0;
    for (size_t state = 0; state < THREAD_STATE_COUNT; state++)
        threads += model->threads_in[state];
    constexpr size_t item_size = sizeof(struct saved_thread) + USUAL_LABEL_SIZE;
    return (threads + model->open_spans) * item_size;
}

struct evl_bytes checkpoint_keep(struct checkpoint *checkpoint, struct evl_bytes text)
{
    return bytes_in_chunk(checkpoint->texts, text);
}

static uint16_t number_of(const struct cap *cap)
{
    return cap ? cap->number : EVL_NO_CAP;
}

static void save_process(struct checkpoint *checkpoint, const struct process *process)
{
    struct saved_process saved = {*process, number_of(process->leader)};
    saved.copy.runtime = checkpoint_keep(checkpoint, process->runtime);
    saved.copy.arguments = checkpoint_keep(checkpoint, process->arguments);
    g_array_append_val(checkpoint->processes, saved);
}

static void save_cap(struct checkpoint *checkpoint, const struct cap *cap)
{
    struct saved_cap saved = {*cap, cap->process->index, number_of(cap->collection.last_cap)};
    saved.copy.collection.last_thread_label =
        checkpoint_keep(checkpoint, cap->collection.last_thread_label);
    g_array_append_val(checkpoint->caps, saved);
}

static void save_thread(struct checkpoint *checkpoint, const struct thread *thread)
{
    struct saved_thread saved = {
        .id = thread->id,
        .parent = thread->parent,
        .owner = thread->owner,
        .early_waker = thread->early_waker,
        .label = checkpoint_keep(checkpoint, thread->label),
        .first_ns = thread->first_ns,
        .since_ns = thread->since_ns,
        .spark_start_ns = thread->spark_start_ns,
        .spark_ran_ns = thread->spark_ran_ns,
        .cap = thread->cap->number,
        .stop_status = thread->stop_status,
        .state = thread->state,
        .is_on_cap = thread->cap->thread == thread,
        .is_system = thread->is_system,
        .is_spark_thread = thread->is_spark_thread,
        .was_created = thread->was_created,
        .in_spark = thread->in_spark,
    };
    g_array_append_val(checkpoint->threads, saved);
}

static int by_id(const void *a, const void *b)
{
    return compare_u64(((const struct saved_thread *)a)->id, ((const struct saved_thread *)b)->id);
}

static GPtrArray *running_threads(const struct model *model)
{
    GPtrArray *threads = g_ptr_array_new();
    for (guint i = 0; i < model->caps->len; i++) {
        const struct cap *cap = model->caps->pdata[i];
        if (cap->thread)
            g_ptr_array_add(threads, cap->thread);
    }
    return threads;
}

struct checkpoint *checkpoint_new(const struct model *model, uint64_t time_ns, bool is_whole)
{
    g_autoptr(GPtrArray) threads =
        is_whole ? thread_table_list(&model->threads) : running_threads(model);
    struct checkpoint *checkpoint = g_new(struct checkpoint, 1);
    *checkpoint = (struct checkpoint){
        .time_ns = time_ns,
        .highest_thread = model->threads.highest,
        .texts = g_string_chunk_new(TEXT_BLOCK_SIZE),
        .processes = g_array_new(false, false, sizeof(struct saved_process)),
        .caps = g_array_sized_new(false, false, sizeof(struct saved_cap), model->caps->len),
        .threads = g_array_sized_new(false, false, sizeof(struct saved_thread), threads->len),
        .now_ns = model->now_ns,
        .next_loss_ns = model->next_loss_ns,
        .first_created = model->first_created,
        .enabled_caps = model->enabled_caps,
    };
    for (guint i = 0; i < model->processes->len; i++)
        save_process(checkpoint, model->processes->pdata[i]);
    for (guint i = 0; i < model->caps->len; i++)
        save_cap(checkpoint, model->caps->pdata[i]);
    for (guint i = 0; i < threads->len; i++)
        save_thread(checkpoint, threads->pdata[i]);
    if (is_whole)
        TELL(model, save, checkpoint);
    else
        g_array_sort(checkpoint->threads, by_id);
    return checkpoint;
}

void checkpoint_free(struct checkpoint *checkpoint)
{
    g_string_chunk_free(checkpoint->texts);
    g_clear_pointer(&checkpoint->spans, g_array_unref);
    g_array_unref(checkpoint->processes);
    g_array_unref(checkpoint->caps);
    g_array_unref(checkpoint->threads);
    g_free(checkpoint);
}

struct evl_bytes checkpoint_label(const struct checkpoint *checkpoint, uint32_t thread)
{
    guint at;
    if (!g_array_binary_search(checkpoint->threads, &(struct saved_thread){.id = thread}, by_id,
                               &at))
        return (struct evl_bytes){};
    return g_array_index(checkpoint->threads, struct saved_thread, at).label;
}

static void restore_process(struct model *model, const struct saved_process *saved)
{
    struct process *process = process_add(model, saved->copy.capset);
    GPtrArray *caps = process->caps;
    *process = saved->copy;
    process->caps = caps;
    process->runtime = bytes_copy_unless_null(saved->copy.runtime);
    process->arguments = bytes_copy_unless_null(saved->copy.arguments);
    process->stopped_ns = 0;
}

static void restore_cap(struct model *model, const struct saved_cap *saved)
{
    struct cap *cap = model_cap(model, saved->copy.number);
    g_ptr_array_remove(cap->process->caps, cap);
    *cap = saved->copy;
    cap->process = model->processes->pdata[saved->process];
    g_ptr_array_add(cap->process->caps, cap);
    cap->thread = nullptr;
    cap->runner = nullptr;
    cap->collection.last_cap = model_cap(model, saved->last_cap);
    cap->collection.last_thread_label = bytes_copy_unless_null(cap->collection.last_thread_label);
}

static void restore_thread(struct model *model, const struct saved_thread *saved)
{
    struct thread *thread = thread_table_add(&model->threads, saved->id);
    *thread = (struct thread){
        .id = saved->id,
        .parent = saved->parent,
        .is_system = saved->is_system,
        .is_spark_thread = saved->is_spark_thread,
        .was_created = saved->was_created,
        .state = saved->state,
        .stop_status = saved->stop_status,
        .owner = saved->owner,
        .early_waker = saved->early_waker,
        .cap = model->caps_by_number[saved->cap],
        .first_ns = saved->first_ns,
        .since_ns = saved->since_ns,
        .in_spark = saved->in_spark,
        .spark_start_ns = saved->spark_start_ns,
        .spark_ran_ns = saved->spark_ran_ns,
    };
    if (saved->label.data)
        thread_set_label(thread, saved->label);
    if (saved->is_on_cap)
        thread->cap->runner = thread->cap->thread = thread;
    model->threads_in[thread->state]++;
}

void model_resume(struct model *model, const struct checkpoint *checkpoint)
{
    const struct saved_process *processes = (void *)checkpoint->processes->data;
    const struct saved_cap *caps = (void *)checkpoint->caps->data;
    for (guint i = 0; i < checkpoint->processes->len; i++)
        restore_process(model, &processes[i]);
    /* Caps refer to each other, so all of them have to be there first. */
    for (guint i = 0; i < checkpoint->caps->len; i++)
        cap_add(model, caps[i].copy.number);
    for (guint i = 0; i < checkpoint->caps->len; i++)
        restore_cap(model, &caps[i]);
    for (guint i = 0; i < checkpoint->processes->len; i++)
        ((struct process *)model->processes->pdata[i])->leader =
            model_cap(model, processes[i].leader);
    for (guint i = 0; i < checkpoint->threads->len; i++)
        restore_thread(model, &g_array_index(checkpoint->threads, struct saved_thread, i));

    model->now_ns = checkpoint->now_ns;
    model->next_loss_ns = checkpoint->next_loss_ns;
    model->first_created = checkpoint->first_created;
    model->enabled_caps = checkpoint->enabled_caps;
    TELL(model, resume, checkpoint);
}
