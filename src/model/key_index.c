#include "model/key_index.h"

#include "support/message.h"

static constexpr size_t FIRST_SLOT_COUNT = 256;

/* Records start at multiples of this, so that 32 bits reach 32 GiB of them. */
static constexpr size_t RECORD_UNIT = 8;

struct key_slot {
    uint32_t hash;
    uint32_t record; /* its position in units, plus 1; 0 if the slot is free */
};

struct key_record {
    uint32_t number;
    uint32_t size : 31;
    uint32_t is_stack : 1;
    uint8_t bytes[];
};

struct key_index key_index_new(void)
{
    return (struct key_index){
        .slots = g_new0(struct key_slot, FIRST_SLOT_COUNT),
        .slot_mask = FIRST_SLOT_COUNT - 1,
        .records = output_to_memory(),
        .batch_bytes = output_to_memory(),
    };
}

void key_index_free(struct key_index *index)
{
    g_free(index->slots);
    output_close(&index->records);
    output_close(&index->batch_bytes);
}

static uint64_t mix(uint64_t hash, uint64_t word)
{
    constexpr uint64_t golden_ratio = 0x9e37'79b9'7f4a'7c15;
    __extension__ unsigned __int128 product = (unsigned __int128)(hash ^ word) * golden_ratio;
    return (uint64_t)product ^ (uint64_t)(product >> UINT64_WIDTH);
}

static uint32_t hash_of(struct evl_bytes key)
{
    constexpr size_t word = sizeof(uint64_t);
    uint64_t hash = key.size;
    if (key.size < word) {
        for (size_t i = 0; i < key.size; i++)
            hash = (hash << CHAR_BIT) | key.data[i];
    } else {
        for (size_t i = 0; i + word < key.size; i += word)
            hash = mix(hash, evl_load(key.data + i, word));
        hash = mix(hash, evl_load(key.data + key.size - word, word));
    }
    return (uint32_t)mix(hash, 0);
}

void key_index_ask(struct key_index *index, struct evl_bytes bytes, bool is_stack)
{
    size_t start = output_bytes(&index->batch_bytes).size;
    index->batch[index->batch_size++] =
        (struct key_question){start, bytes.size, hash_of(bytes), is_stack};
    put_bytes(&index->batch_bytes, bytes);
}

static const struct key_record *record_of(const struct key_index *index, struct key_slot slot)
{
    return (const struct key_record *)(index->records.start + ((slot.record - 1) * RECORD_UNIT));
}

/* The first slot from `start` on that is free or has this hash. */
static struct key_slot *probe(const struct key_index *index, uint32_t hash, size_t start)
{
    for (size_t at = start;; at++) {
        struct key_slot *slot = &index->slots[at & index->slot_mask];
        if (slot->hash == hash || slot->record == 0)
            return slot;
    }
}

static struct key_slot *probe_after(const struct key_index *index, const struct key_slot *slot)
{
    return probe(index, slot->hash, (size_t)(slot - index->slots) + 1);
}

static void double_slots(struct key_index *index)
{
    g_autofree struct key_slot *old = index->slots;
    size_t old_count = index->slot_mask + 1;
    index->slots = g_new0(struct key_slot, 2 * old_count);
    index->slot_mask = (2 * old_count) - 1;
    for (size_t i = 0; i < old_count; i++) {
        if (old[i].record == 0)
            continue;
        struct key_slot *slot = probe(index, old[i].hash, old[i].hash);
        while (slot->record != 0)
            slot = probe_after(index, slot);
        *slot = old[i];
    }
}

[[gnu::noinline]] static uint32_t add_key(struct key_index *index, struct key_slot *slot,
                                          uint32_t hash, struct key key)
{
    size_t position = output_bytes(&index->records).size / RECORD_UNIT;
    if (position >= UINT32_MAX || key.bytes.size > INT32_MAX)
        fail("the profile's distinct labels and stacks take too many gigabytes\n"
             "Read less of it, with --from and --to.");
    size_t units = (sizeof(struct key_record) + key.bytes.size + RECORD_UNIT - 1) / RECORD_UNIT;
    struct key_record *record =
        (struct key_record *)output_room(&index->records, units * RECORD_UNIT);
    *record = (struct key_record){index->count, key.bytes.size & INT32_MAX, key.is_stack};
    memcpy(record->bytes, key.bytes.data, key.bytes.size);
    index->records.at += units * RECORD_UNIT;

    *slot = (struct key_slot){hash, (uint32_t)position + 1};
    /* With most slots free, a probe seldom needs a second step, which is hard to predict. */
    if (++index->count > index->slot_mask / 4)
        double_slots(index);
    return index->count - 1;
}

static uint32_t number_of(struct key_index *index, uint32_t hash, struct key key)
{
    struct key_slot *slot = probe(index, hash, hash);
    for (; slot->record != 0; slot = probe_after(index, slot)) {
        const struct key_record *record = record_of(index, *slot);
        if (record->is_stack == key.is_stack &&
            bytes_equal((struct evl_bytes){record->bytes, record->size}, key.bytes))
            return record->number;
    }
    return add_key(index, slot, hash, key);
}

void key_index_answer(struct key_index *index, uint32_t numbers[KEY_BATCH_SIZE],
                      void (*on_new)(void *state, struct key key), void *state)
{
    for (size_t i = 0; i < index->batch_size; i++)
        __builtin_prefetch(&index->slots[index->batch[i].hash & index->slot_mask]);
    for (size_t i = 0; i < index->batch_size; i++) {
        const struct key_slot *slot = probe(index, index->batch[i].hash, index->batch[i].hash);
        if (slot->record == 0)
            continue;
        const struct key_record *record = record_of(index, *slot);
        __builtin_prefetch(record);
        __builtin_prefetch(record->bytes + index->batch[i].size);
    }
    const uint8_t *bytes = output_bytes(&index->batch_bytes).data;
    for (size_t i = 0; i < index->batch_size; i++) {
        struct key_question question = index->batch[i];
        struct key key = {{bytes + question.start, question.size}, question.is_stack};
        uint32_t count_before = index->count;
        numbers[i] = number_of(index, question.hash, key);
        if (UNLIKELY(index->count > count_before))
            on_new(state, key);
    }
    index->batch_size = 0;
    index->batch_bytes.at = index->batch_bytes.start;
}
