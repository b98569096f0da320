#include "model/thread_table.h"

#include "support/limits.h"

static void free_label(struct thread *thread)
{
    if (thread->label.size >= sizeof thread->short_label)
        bytes_free(thread->label);
}

void thread_set_label(struct thread *thread, struct evl_bytes label)
{
    free_label(thread);
    if (label.size >= sizeof thread->short_label) {
        thread->label = bytes_copy(label);
        return;
    }
    memcpy(thread->short_label, label.data, label.size);
    thread->short_label[label.size] = '\0';
    thread->label = (struct evl_bytes){thread->short_label, label.size};
}

void thread_table_init(struct thread_table *table)
{
    memset((void *)table->recent, 0, sizeof table->recent);
    table->older = id_table_new(nullptr);
    table->highest = table->highest_older = 0;
    table->memory = (struct arena){};
    table->spare = g_ptr_array_new();
    table->allocated = 0;
    table->thread_size = sizeof(struct thread);
}

void thread_table_free(struct thread_table *table)
{
    g_autoptr(GPtrArray) live = thread_table_list(table);
    for (guint i = 0; i < live->len; i++)
        thread_table_remove(table, live->pdata[i]);
    g_ptr_array_unref(table->spare);
    arena_free(&table->memory);
    g_hash_table_unref(table->older);
}

/* Threads are reused, so a new one is needed only when more are alive than ever before. */
static struct thread *blank_thread(struct thread_table *table)
{
    GPtrArray *spare = table->spare;
    if (spare->len > 0)
        return memset(g_ptr_array_steal_index_fast(spare, spare->len - 1), 0, table->thread_size);
    check_limit(LIMIT_THREADS, ++table->allocated);
    return arena_take(&table->memory, table->thread_size);
}

struct thread *thread_table_add(struct thread_table *table, uint32_t id)
{
    struct thread *thread = blank_thread(table);
    thread->id = id;
    table->highest = MAX(table->highest, id);
    struct thread **place = &table->recent[id % RECENT_THREADS];
    if (*place) {
        g_hash_table_insert(table->older, id_key((*place)->id), *place);
        table->highest_older = MAX(table->highest_older, (*place)->id);
    }
    *place = thread;
    return thread;
}

void thread_table_remove(struct thread_table *table, struct thread *thread)
{
    struct thread **place = &table->recent[thread->id % RECENT_THREADS];
    if (*place == thread)
        *place = nullptr;
    else
        g_hash_table_remove(table->older, id_key(thread->id));
    free_label(thread);
    g_ptr_array_add(table->spare, thread);
}

void thread_table_shrink(struct thread_table *table)
{
    g_assert(table->spare->len == table->allocated);
    g_ptr_array_set_size(table->spare, 0);
    table->allocated = 0;
    arena_free(&table->memory);
}

/* Its id is beside it, so that sorting a million does not have to visit them. */
struct listed_thread {
    uint32_t id;
    struct thread *thread;
};

static int by_id(const void *a, const void *b)
{
    return compare_u64(((const struct listed_thread *)a)->id,
                       ((const struct listed_thread *)b)->id);
}

static void add_to_list(void *id, void *thread, void *list)
{
    g_array_append_val(list, ((struct listed_thread){(uint32_t)id_of_key(id), thread}));
}

GPtrArray *thread_table_list(const struct thread_table *table)
{
    g_autoptr(GArray) listed = g_array_new(false, false, sizeof(struct listed_thread));
    g_hash_table_foreach(table->older, add_to_list, listed);
    for (size_t i = 0; i < RECENT_THREADS; i++) {
        if (table->recent[i])
            add_to_list(id_key(table->recent[i]->id), table->recent[i], listed);
    }
    g_array_sort(listed, by_id);
    GPtrArray *list = g_ptr_array_sized_new(listed->len);
    for (guint i = 0; i < listed->len; i++)
        g_ptr_array_add(list, g_array_index(listed, struct listed_thread, i).thread);
    return list;
}
