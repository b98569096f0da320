/*
 * The live threads, by id. A program can go through millions of threads that each live for a few
 * events, so the newest sit in a plain array, and their memory is reused.
 */
#pragma once

#include "model/facts.h"

enum { RECENT_THREADS = 4096 };

struct thread_table {
    struct thread *recent[RECENT_THREADS]; /* by id, modulo the size */
    GHashTable *older;                     /* those that a newer thread has pushed out */
    uint32_t highest, highest_older;
    struct arena memory;
    GPtrArray *spare;
    size_t allocated, thread_size;
};

void thread_table_init(struct thread_table *table);
void thread_table_free(struct thread_table *table);

/* Null if there is none. */
static inline struct thread *thread_table_find(const struct thread_table *table, uint32_t id)
{
    struct thread *thread = table->recent[id % RECENT_THREADS];
    if (LIKELY(thread && thread->id == id))
        return thread;
    return id <= table->highest_older ? g_hash_table_lookup(table->older, id_key(id)) : nullptr;
}

/* A thread that is all zeros but for its id, which must be new. */
struct thread *thread_table_add(struct thread_table *table, uint32_t id);
void thread_table_remove(struct thread_table *table, struct thread *thread);

/* Give back the memory of a table whose threads have all been removed. */
void thread_table_shrink(struct thread_table *table);

void thread_set_label(struct thread *thread, struct evl_bytes label);

/* All of them, by ascending id. */
[[nodiscard]] GPtrArray *thread_table_list(const struct thread_table *table);
