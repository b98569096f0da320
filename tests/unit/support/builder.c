#include "builder.h"

void put_integer(GByteArray *log, uint64_t value, int width)
{
    for (int shift = 8 * (width - 1); shift >= 0; shift -= 8)
        g_byte_array_append(log, &(uint8_t){(uint8_t)(value >> shift)}, 1);
}

void put_raw(GByteArray *log, const void *bytes, size_t size)
{
    g_byte_array_append(log, bytes, (guint)size);
}

void put_header(GByteArray *log, const struct declaration *types, size_t count)
{
    put_raw(log, "hdrbhetb", 8);
    for (size_t i = 0; i < count; i++) {
        put_raw(log, "etb", 4);
        put_integer(log, types[i].id, 2);
        put_integer(log, types[i].size, 2);
        put_integer(log, 4, 4);
        put_raw(log, "Type", 4);
        put_integer(log, 0, 4);
        put_raw(log, "ete", 4);
    }
    put_raw(log, "hetehdredatb", 12);
}

void put_head(GByteArray *log, uint16_t id, uint64_t time_ns)
{
    put_integer(log, id, 2);
    put_integer(log, time_ns, 8);
}

size_t begin_block(GByteArray *log, uint16_t cap, uint64_t from_ns, uint64_t to_ns)
{
    size_t start = log->len;
    put_head(log, 18, from_ns);
    put_integer(log, 0, 4);
    put_integer(log, to_ns, 8);
    put_integer(log, cap, 2);
    return start;
}

void end_block(GByteArray *log, size_t start)
{
    uint32_t size = GUINT32_TO_BE((uint32_t)(log->len - start));
    memcpy(log->data + start + 10, &size, sizeof size);
}

void put_end_marker(GByteArray *log)
{
    put_integer(log, 0xffff, 2);
}

GByteArray *read_fixture(const char *name)
{
    g_autofree char *path = g_build_filename(FIXTURES, name, nullptr);
    char *contents;
    gsize size;
    if (!g_file_get_contents(path, &contents, &size, nullptr))
        g_error("cannot read %s", path);
    return g_byte_array_new_take((uint8_t *)contents, size);
}

static const struct declaration RANDOM_TYPES[] = {{0, 4},         {1, 4},   {2, 10},         {9, 0},
                                                  {19, VARIABLE}, {300, 3}, {4000, VARIABLE}};

static uint64_t below(GRand *random, uint64_t limit)
{
    return (((uint64_t)g_rand_int(random) << 32) | g_rand_int(random)) % limit;
}

static void put_random_event(GByteArray *log, GRand *random, uint64_t time_ns)
{
    struct declaration type = RANDOM_TYPES[below(random, G_N_ELEMENTS(RANDOM_TYPES))];
    put_head(log, type.id, time_ns);
    size_t size = type.size;
    if (size == VARIABLE) {
        size = below(random, below(random, 500) == 0 ? 65536 : 40);
        put_integer(log, size, 2);
    }
    for (size_t i = 0; i < size; i++)
        put_integer(log, 1 + below(random, 255), 1);
}

static uint64_t next_time(GRand *random, uint64_t *clock, uint64_t disorder)
{
    *clock += below(random, 4) * 100;
    if (below(random, 100) >= disorder)
        return *clock;
    static const uint64_t reaches[] = {300, 100'000, UINT64_MAX};
    uint64_t reach = reaches[below(random, G_N_ELEMENTS(reaches))];
    return *clock - below(random, MIN(reach, *clock + 1));
}

GByteArray *random_log(uint32_t seed, size_t event_count)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    GByteArray *log = g_byte_array_new();
    struct declaration types[G_N_ELEMENTS(RANDOM_TYPES) + 1] = {{18, 14}};
    memcpy(types + 1, RANDOM_TYPES, sizeof RANDOM_TYPES);
    put_header(log, types, G_N_ELEMENTS(types));

    static const uint64_t disorders[] = {0, 3, 100};
    static const uint64_t block_lengths[] = {3, 100, 10'000};
    uint64_t disorder = disorders[below(random, G_N_ELEMENTS(disorders))];
    uint64_t block_length = block_lengths[below(random, G_N_ELEMENTS(block_lengths))];
    uint64_t caps = 1 + below(random, 40);
    uint64_t clocks[41] = {};
    for (size_t made = 0; made < event_count;) {
        uint64_t cap = below(random, caps + 1);
        bool in_block = cap < caps || below(random, 2) == 0;
        size_t start = 0;
        if (in_block)
            start = begin_block(log, cap < caps ? (uint16_t)cap : NO_CAP,
                                below(random, 2) * clocks[cap], below(random, 3) * clocks[cap]);
        for (uint64_t i = below(random, block_length); i > 0 && made < event_count; i--, made++)
            put_random_event(log, random, next_time(random, &clocks[cap], disorder));
        if (in_block)
            end_block(log, start);
    }
    put_end_marker(log);
    return log;
}
