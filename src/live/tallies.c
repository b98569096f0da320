#include "live/tallies.h"

#include "support/text.h"

static constexpr size_t LONGEST_NAME = 200;

#define DECADE(ns) (ns), (ns) * 5 / 2, (ns) * 5
const uint64_t LENGTH_BOUNDS_NS[LENGTH_BOUND_COUNT] = {
    DECADE(10 * NS_PER_US),  DECADE(100 * NS_PER_US), DECADE(NS_PER_MS),     DECADE(10 * NS_PER_MS),
    DECADE(100 * NS_PER_MS), DECADE(NS_PER_S),        DECADE(10 * NS_PER_S), 100 * NS_PER_S,
};

void lengths_add(struct lengths *lengths, uint64_t length_ns)
{
    distribution_add(&lengths->distribution, length_ns);
    size_t bound = 0;
    while (bound < LENGTH_BOUND_COUNT && length_ns > LENGTH_BOUNDS_NS[bound])
        bound++;
    if (bound < LENGTH_BOUND_COUNT)
        lengths->counts[bound]++;
}

struct roll roll_new(size_t item_size, GDestroyNotify clear, size_t limit)
{
    return (struct roll){named_table_new(item_size, clear), limit, output_to_memory()};
}

void roll_free(struct roll *roll)
{
    named_table_free(&roll->table);
    output_close(&roll->scratch);
}

void *roll_get(struct roll *roll, struct evl_bytes name)
{
    void *item = named_table_find(&roll->table, name);
    if (LIKELY(item))
        return item;
    roll->scratch.at = roll->scratch.start;
    put_utf8(&roll->scratch, (struct evl_bytes){name.data, min_u64(name.size, LONGEST_NAME)});
    name = output_bytes(&roll->scratch);
    bool has_room = roll->table.items->len < roll->limit || named_table_find(&roll->table, name);
    return named_table_get(&roll->table, has_room ? name : bytes_of(OTHER_NAME));
}
