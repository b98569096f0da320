#include "model/censuses.h"

#include "support/units.h"

#include <inttypes.h>

uint64_t census_total(const struct census *census)
{
    uint64_t total = 0;
    for (size_t i = 0; i < census->count; i++)
        total = add_capped(total, census->sizes[i].bytes);
    return total;
}

[[gnu::noinline]] static void make_room_for(struct census_sum *sum, uint32_t band)
{
    size_t limit = 2 * ((size_t)band + 1);
    sum->sizes = g_renew(struct band_size, sum->sizes, limit);
    sum->entries = g_renew(uint64_t, sum->entries, limit);
    memset(sum->entries + sum->band_limit, 0, (limit - sum->band_limit) * sizeof *sum->entries);
    sum->band_limit = limit;
}

void census_sum_add(struct census_sum *sum, uint32_t band, uint64_t bytes)
{
    if (UNLIKELY(band >= sum->band_limit))
        make_room_for(sum, band);
    if (sum->entries[band] > sum->earlier_entries) {
        struct band_size *size = &sum->sizes[sum->entries[band] - sum->earlier_entries - 1];
        size->bytes = add_capped(size->bytes, bytes);
        return;
    }
    sum->sizes[sum->count++] = (struct band_size){band, bytes};
    sum->entries[band] = sum->earlier_entries + sum->count;
}

void census_sum_clear(struct census_sum *sum)
{
    sum->earlier_entries += sum->count;
    sum->count = 0;
}

void census_sum_free(struct census_sum *sum)
{
    g_free(sum->sizes);
    g_free(sum->entries);
}

struct censuses *censuses_new(const struct evl_id_set *ids, const struct evl_health *health)
{
    struct censuses *censuses = g_new(struct censuses, 1);
    *censuses = (struct censuses){
        .range = ALL_TIME,
        .bands = g_ptr_array_new(),
        .sites = sites_new(),
        .has_end_events = evl_id_set_has(ids, EVL_HEAP_PROF_SAMPLE_END),
        .reaches_log_end = health->complete,
        .health = health,
        .labels = named_table_new(sizeof(struct band), nullptr),
        .stacks = named_table_new(sizeof(struct band), nullptr),
        .addresses = id_table_new(nullptr),
    };
    return censuses;
}

void censuses_free(struct censuses *censuses)
{
    g_ptr_array_unref(censuses->bands);
    sites_free(censuses->sites);
    named_table_free(&censuses->labels);
    named_table_free(&censuses->stacks);
    g_hash_table_unref(censuses->addresses);
    census_sum_free(&censuses->sum);
    g_free(censuses);
}

/* The label is whatever %p gave. A log that starts in mid-run does not say its breakdown. */
static const struct site *site_of_label(struct censuses *censuses, const char *label)
{
    bool has_prefix = g_ascii_strncasecmp(label, "0x", 2) == 0;
    bool is_address = censuses->breakdown == BREAKDOWN_INFO_TABLE ||
                      (censuses->breakdown == BREAKDOWN_UNKNOWN && has_prefix);
    uint64_t address;
    if (!is_address || !parse_hex(has_prefix ? label + 2 : label, &address))
        return nullptr;
    return sites_get(censuses->sites, SITE_INFO_TABLE, address);
}

/* Its name will need all of its cost centres, so this asks for them all. */
static const struct site *site_of_stack(struct sites *sites, struct evl_bytes stack)
{
    const struct site *innermost = sites->root;
    for (size_t i = evl_stack_depth(stack); i-- > 0;)
        innermost = sites_get(sites, SITE_COST_CENTRE, evl_stack_at(stack, i));
    return innermost;
}

static uint32_t band_of(struct censuses *censuses, struct evl_bytes key, bool is_stack)
{
    struct named_table *table = is_stack ? &censuses->stacks : &censuses->labels;
    guint known = table->items->len;
    struct band *band = named_table_get(table, key);
    if (UNLIKELY(table->items->len > known)) {
        band->number = censuses->bands->len;
        band->is_stack = is_stack;
        band->site = is_stack ? site_of_stack(censuses->sites, band->key)
                              : site_of_label(censuses, (const char *)band->key.data);
        g_ptr_array_add(censuses->bands, band);
    }
    return band->number;
}

uint64_t address_of_label(struct evl_bytes label)
{
    constexpr size_t prefix = sizeof "0x" - 1;
    /* clang-format off */
    static const uint8_t digit_plus_one[UINT8_MAX + 1] = {
        ['0'] = 1, 2, 3, 4, 5, 6, 7, 8, 9, 10,
        ['a'] = 11, 12, 13, 14, 15, 16,
        ['A'] = 11, 12, 13, 14, 15, 16,
    };
    /* clang-format on */
    if (label.size > prefix + (2 * sizeof(uint64_t)) || !bytes_start_with(label, bytes_of("0x")))
        return 0;
    uint64_t address = 0;
    for (size_t i = prefix; i < label.size; i++) {
        if (digit_plus_one[label.data[i]] == 0)
            return 0;
        address = (16 * address) + digit_plus_one[label.data[i]] - 1;
    }
    return address;
}

static uint32_t band_of_address(struct censuses *censuses, uint64_t address)
{
    uint64_t known = id_of_key(g_hash_table_lookup(censuses->addresses, id_key(address)));
    if (LIKELY(known != 0))
        return (uint32_t)(known - 1);
    g_autofree char *label = g_strdup_printf("0x%" PRIx64, address);
    uint32_t band = band_of(censuses, bytes_of(label), false);
    g_hash_table_insert(censuses->addresses, id_key(address), id_key(band + UINT64_C(1)));
    return band;
}

/* Each step misses the cache. In loops of their own, many of the misses overlap. */
static void add_held_samples(struct censuses *censuses)
{
    uint32_t bands[HELD_SAMPLES];
    size_t count = censuses->held_count;
    for (size_t i = 0; i < count; i++)
        bands[i] = band_of_address(censuses, censuses->held[i].address);
    for (size_t i = 0; i < count; i++)
        census_sum_add(&censuses->sum, bands[i], censuses->held[i].bytes);
    censuses->held_count = 0;
}

/* -hi has so many bands that their labels do not fit the processor's cache. Their values do. */
static void add_labelled_sample(struct censuses *censuses, struct evl_bytes label, uint64_t bytes)
{
    uint64_t address = address_of_label(label);
    if (address == 0) {
        census_sum_add(&censuses->sum, band_of(censuses, label, false), bytes);
        return;
    }
    censuses->held[censuses->held_count++] = (struct address_sample){address, bytes};
    if (censuses->held_count == HELD_SAMPLES)
        add_held_samples(censuses);
}

static void on_sample(struct censuses *censuses, const struct evl_event *event)
{
    if (!censuses->is_open)
        return;
    if (event->id == EVL_HEAP_PROF_SAMPLE_STRING) {
        struct evl_heap_prof_sample_string sample = evl_decode_heap_prof_sample_string(event);
        add_labelled_sample(censuses, sample.label, sample.bytes);
    } else {
        struct evl_heap_prof_sample_cost_centre sample =
            evl_decode_heap_prof_sample_cost_centre(event);
        census_sum_add(&censuses->sum, band_of(censuses, sample.stack, true), sample.bytes);
    }
}

/* Whether the reader lost bytes since the open census began. They may have held its samples. */
static bool has_gap_before(const struct censuses *censuses, uint64_t offset)
{
    const struct evl_health *health = censuses->health;
    for (size_t i = 0; i < min_u64(health->problem_count, EVL_MAX_PROBLEMS); i++) {
        uint64_t gap = health->problems[i].offset;
        if (gap > censuses->begin_offset && gap < offset)
            return true;
    }
    return false;
}

/* `last` is the event that ends it, or null at the end of the log. */
static void close_census(struct censuses *censuses, const struct evl_event *last, bool is_whole)
{
    if (!censuses->is_open)
        return;
    censuses->is_open = false;
    add_held_samples(censuses);
    struct census *census = &censuses->open;
    if (!is_whole || (last && has_gap_before(censuses, last->offset))) {
        if (censuses->dropped++ == 0)
            censuses->first_dropped_ns = census->time_ns;
        return;
    }
    census->logged.to_ns = last ? add_capped(last->time_ns, 1) : UINT64_MAX;
    census->sizes = censuses->sum.sizes;
    census->count = censuses->sum.count;
    censuses->listener.tell(censuses->listener.state, census);
}

static void open_census(struct censuses *censuses, const struct evl_event *event, uint64_t time_ns)
{
    close_census(censuses, event, !censuses->has_end_events);
    censuses->is_open = range_has(censuses->range, time_ns);
    censuses->begin_offset = event->offset;
    censuses->open = (struct census){.time_ns = time_ns, .logged.from_ns = event->time_ns};
    census_sum_clear(&censuses->sum);
}

static void on_profile_begin(struct censuses *censuses, struct evl_heap_prof_begin begin)
{
    censuses->has_begun = true;
    censuses->breakdown = begin.breakdown < BREAKDOWN_COUNT ? begin.breakdown : BREAKDOWN_UNKNOWN;
    censuses->interval_ns = begin.period;
}

static void on_event(void *state, const struct evl_event *event)
{
    struct censuses *censuses = state;
    switch (event->id) {
    case EVL_HEAP_PROF_BEGIN:
        on_profile_begin(censuses, evl_decode_heap_prof_begin(event));
        break;
    case EVL_HEAP_PROF_SAMPLE_BEGIN:
        open_census(censuses, event, event->time_ns);
        break;
    case EVL_HEAP_BIO_PROF_SAMPLE_BEGIN:
        open_census(censuses, event, evl_decode_heap_bio_prof_sample_begin(event).time);
        break;
    case EVL_HEAP_PROF_SAMPLE_END:
        close_census(censuses, event, true);
        break;
    default:
        on_sample(censuses, event);
    }
}

static void on_finish(void *state)
{
    struct censuses *censuses = state;
    close_census(censuses, nullptr, !censuses->has_end_events && censuses->reaches_log_end);
}

#define FRAMING_IDS                                                                                \
    EVL_HEAP_PROF_BEGIN, EVL_HEAP_PROF_SAMPLE_BEGIN, EVL_HEAP_BIO_PROF_SAMPLE_BEGIN,               \
        EVL_HEAP_PROF_SAMPLE_END

static const enum evl_id TIME_IDS[] = {FRAMING_IDS};
static const enum evl_id ALL_IDS[] = {FRAMING_IDS, EVL_HEAP_PROF_SAMPLE_STRING,
                                      EVL_HEAP_PROF_SAMPLE_COST_CENTRE};

const struct observer CENSUS_OBSERVER = {
    .event = on_event,
    .event_ids = ALL_IDS,
    .event_id_count = COUNT_OF(ALL_IDS),
    .finish = on_finish,
};

const struct observer CENSUS_TIMES_OBSERVER = {
    .event = on_event,
    .event_ids = TIME_IDS,
    .event_id_count = COUNT_OF(TIME_IDS),
    .finish = on_finish,
};
