/*
 * Numbers for byte strings, from 0 up in the order of their first use.
 *
 * A heap profile looks up tens of millions of labels among more than the processor's cache holds,
 * and a general hash table waits for memory several times for each. This one takes keys in batches,
 * so that those waits overlap.
 */
#pragma once

#include "support/output.h"

enum { KEY_BATCH_SIZE = 64 };

/* A label and a stack are different keys, even with the same bytes. */
struct key {
    struct evl_bytes bytes;
    bool is_stack;
};

struct key_index {
    struct key_slot *slots;
    size_t slot_mask;
    uint32_t count;
    struct output records; /* of the known keys */

    struct key_question {
        size_t start, size;
        uint32_t hash;
        bool is_stack;
    } batch[KEY_BATCH_SIZE];
    size_t batch_size;
    struct output batch_bytes;
};

struct key_index key_index_new(void);
void key_index_free(struct key_index *index);

/* Add a copy of a key to the batch, which must not be full. */
void key_index_ask(struct key_index *index, struct evl_bytes bytes, bool is_stack);

/* Number the batch's keys, and empty it. `on_new` is told each key that gets a new number. */
void key_index_answer(struct key_index *index, uint32_t numbers[KEY_BATCH_SIZE],
                      void (*on_new)(void *state, struct key key), void *state);
