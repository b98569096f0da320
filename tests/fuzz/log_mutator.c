/*
 * Changing bytes at random mostly breaks the framing, and then the analyses see little. So most
 * mutations keep it sound, and add, remove, move or alter whole events.
 */
#include "log_parts.h"

#define BYTES(literal) {(const uint8_t *)(literal), sizeof(literal) - 1}

static const struct evl_bytes TEXTS[] = {
    BYTES(""),
    BYTES("START a"),
    BYTES("STOP a"),
    BYTES("START 1 b"),
    BYTES("STOP 1 b"),
    BYTES("ot2 begin span 1 c"),
    BYTES("ot2 end span 1"),
    BYTES("OT\3\1\1\0\0\0\0\0\0\0d"),
    BYTES("OT\3\2\1\0\0\0\0\0\0\0"),
    BYTES("\xff\xca\0\0\0\0\0\0\0\1\0\1\2\0\0\0\0\0\0\0\1"), /* ghc-stack-profiler's */
    BYTES("\xff\xcb\0\0\0\0\0\0\0\1\0\1\1\0\0\0\0\0\0\0\1"),
    BYTES("\xff\xcc\0\0\0\0\0\0\0\1\0\1f"),
    BYTES("\0\0\0\1\0\0\0\2\0\0\0\1"), /* a stack of cost centres */
    BYTES("worker-1"),
    BYTES("TimerManager"),
    BYTES("0x1"),
    BYTES("(1)f/Main.CAF"),
    BYTES("src/A.hs:(1,2)-(3,4)"),
    BYTES("app\0+RTS\0-A1m\0-N2\0-hT\0"),
    BYTES("GHC-9.14.1 rts_thr"),
    BYTES("=\"<\\\033[2J\xff\xc3\n\xe6\x97\xa5"),
};

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);

static size_t below(GRand *random, size_t limit)
{
    return g_rand_int(random) % limit;
}

/* Small, so that events speak of the same things; or at the edge of some type. */
static uint64_t some_number(GRand *random)
{
    switch (below(random, 8)) {
    case 0:
        return UINT64_MAX - below(random, 3);
    case 1:
        return (UINT64_C(1) << below(random, 64)) - below(random, 2);
    case 2:
        return g_rand_int(random) >> below(random, 32);
    default:
        return below(random, 4);
    }
}

static struct part some_part(struct log_parts *log, GRand *random, struct part neighbour)
{
    const struct evl_schema *schema = nullptr;
    while (!schema || schema->id == EVL_BLOCK_MARKER)
        schema = evl_schema_of((unsigned)below(random, EVL_UNKNOWN));
    struct evl_value values[EVL_MAX_FIELDS];
    for (size_t i = 0; i < EVL_MAX_FIELDS; i++)
        values[i] = (struct evl_value){some_number(random), TEXTS[below(random, COUNT_OF(TEXTS))]};
    return new_part(log, schema->id, neighbour.time_ns, neighbour.cap, values);
}

static void alter_payload(struct log_parts *log, GRand *random, struct part *part)
{
    size_t size = part->payload.size;
    size_t room = size + 32;
    g_autofree uint8_t *bytes = memcpy(g_malloc0(room), part->payload.data, size);
    if (size > 0 && g_rand_boolean(random)) {
        /* This saturates whole fields, wherever they lie. */
        memset(bytes + (below(random, size) & ~1U), g_rand_boolean(random) ? 0xff : 0,
               2U << below(random, 4));
    } else {
        size = LLVMFuzzerMutate(bytes, size, room);
    }
    part->payload = bytes_in_chunk(log->bytes, (struct evl_bytes){bytes, size});
}

static void mutate_once(struct log_parts *log, GRand *random)
{
    GArray *parts = log->parts;
    guint at = parts->len > 0 ? (guint)below(random, parts->len) : 0;
    struct part *part = parts->len > 0 ? &g_array_index(parts, struct part, at) : &(struct part){};
    struct part copy = *part;
    switch (parts->len > 0 ? below(random, 10) : 0) {
    case 0:
    case 1:
        copy = some_part(log, random, copy);
        g_array_insert_val(parts, at, copy);
        break;
    case 2:
        g_array_remove_range(parts, at, (guint)min_u64(1U << below(random, 6), parts->len - at));
        break;
    case 3:
        copy = g_array_index(parts, struct part, below(random, parts->len));
        copy.time_ns = part->time_ns;
        g_array_insert_val(parts, at, copy);
        break;
    case 4:
        part->cap = (uint16_t)some_number(random);
        break;
    case 5:
        part->time_ns = some_number(random);
        break;
    case 6:
        for (uint64_t gap_ns = some_number(random); at < parts->len; at++, part++)
            part->time_ns = add_capped(part->time_ns, gap_ns);
        break;
    default:
        alter_payload(log, random, part);
    }
}

/* NOLINTNEXTLINE(misc-use-internal-linkage): libFuzzer calls it */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    if (below(random, 4) == 0)
        return LLVMFuzzerMutate(data, size, room);

    struct log_parts log = log_parts_of((struct evl_bytes){data, size});
    /* A run takes long, so each one tries many changes. */
    for (size_t count = 1U << below(random, 6); count > 0; count--)
        mutate_once(&log, random);
    struct output out = output_to_memory();
    put_log_parts(&out, &log, below(random, 4) > 0);
    size = min_u64(output_bytes(&out).size, room);
    memcpy(data, out.start, size);
    output_close(&out);
    log_parts_free(&log);
    return size;
}
