#include "model/ticky.h"

#include "support/limits.h"

#include <inttypes.h>

static void counter_free(void *item)
{
    struct ticky_counter *counter = item;
    bytes_free(counter->name);
    bytes_free(counter->arguments);
    bytes_free(counter->free_variables);
    g_free(counter);
}

struct ticky_counters *ticky_counters_new(struct range range)
{
    struct ticky_counters *counters = g_new(struct ticky_counters, 1);
    *counters = (struct ticky_counters){
        .range = range,
        .all = g_ptr_array_new_with_free_func(counter_free),
        .by_address = id_table_new(nullptr),
        .sites = sites_new(),
    };
    return counters;
}

void ticky_counters_free(struct ticky_counters *counters)
{
    g_ptr_array_unref(counters->all);
    g_hash_table_unref(counters->by_address);
    sites_free(counters->sites);
    g_free(counters);
}

static struct ticky_counter *counter_at(struct ticky_counters *counters, uint64_t address)
{
    struct ticky_counter *counter = g_hash_table_lookup(counters->by_address, id_key(address));
    if (LIKELY(counter))
        return counter;
    check_limit(LIMIT_NAMES, counters->all->len + 1);
    counter = g_new(struct ticky_counter, 1);
    *counter = (struct ticky_counter){
        .address = address,
        .index = counters->all->len,
        .name = bytes_of(g_strdup_printf("0x%" PRIx64, address)),
    };
    g_ptr_array_add(counters->all, counter);
    g_hash_table_insert(counters->by_address, id_key(address), counter);
    return counter;
}

/* A copy of the string after `lead`, or null. GHC writes no spaces, and kinds need no escapes. */
static struct evl_bytes json_string_after(struct evl_bytes json, const char *lead)
{
    const uint8_t *found = memmem(json.data, json.size, lead, strlen(lead));
    if (!found)
        return (struct evl_bytes){};
    struct evl_bytes rest = bytes_after(json, (size_t)(found - json.data) + strlen(lead));
    const uint8_t *quote = memchr(rest.data, '"', rest.size);
    if (!quote)
        return (struct evl_bytes){};
    return bytes_copy((struct evl_bytes){rest.data, (size_t)(quote - rest.data)});
}

static void define(struct ticky_counters *counters, struct evl_ticky_counter_def definition)
{
    struct ticky_counter *counter = counter_at(counters, definition.counter);
    if (counter->is_defined)
        return;
    counter->is_defined = true;
    counter->arity = definition.arity;
    bytes_free(counter->name);
    counter->name = bytes_copy(definition.name);
    if (definition.has_info && definition.info != 0)
        counter->site = sites_get(counters->sites, SITE_INFO_TABLE, definition.info);

    /* The middle one of the three layouts has its JSON in the place of the arguments' kinds. */
    bool kinds_are_json = bytes_start_with(definition.kinds, bytes_of("{\""));
    struct evl_bytes json = kinds_are_json ? definition.kinds : definition.json;
    counter->free_variables = json_string_after(json, "\"fvs\":\"");
    counter->arguments = json_string_after(json, "\"args\":\"");
    if (!counter->arguments.data && !kinds_are_json)
        counter->arguments = bytes_copy(definition.kinds);
}

static void on_event(void *state, const struct evl_event *event)
{
    struct ticky_counters *counters = state;
    if (event->id == EVL_TICKY_COUNTER_DEF) {
        define(counters, evl_decode_ticky_counter_def(event));
    } else if (range_has(counters->range, event->time_ns)) {
        struct evl_ticky_counter_sample sample = evl_decode_ticky_counter_sample(event);
        counters->tell(counters->state, counter_at(counters, sample.counter),
                       (struct ticky_counts){sample.entries, sample.allocs, sample.allocd});
    }
}

static const enum evl_id EVENT_IDS[] = {EVL_TICKY_COUNTER_DEF, EVL_TICKY_COUNTER_SAMPLE};

const struct observer TICKY_OBSERVER = {
    .event = on_event,
    .event_ids = EVENT_IDS,
    .event_id_count = COUNT_OF(EVENT_IDS),
};
