/*
 * Writes a large profile log of a kind that GHC 9.0 cannot write, or only slowly.
 *
 * usage: make_heap_log hi|hc|time|ticky FILE SITES BANDS ROUNDS
 *
 * SITES info tables or cost centres are defined. Each of ROUNDS censuses, or bursts of ticks or of
 * ticky samples, has BANDS samples, in a new random order. Band 0 grows by LEAK_BYTES a round.
 */
#include <evlog/writer.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum kind : uint8_t { INFO_TABLES, STACKS, TICKS, TICKY, KIND_COUNT };
static const char *const KINDS[] = {"hi", "hc", "time", "ticky"};

enum { BY_COST_CENTRE = 1, BY_INFO_TABLE = 8 };
enum { SITES_PER_MODULE = 500, TYPES = 5000, DEEPEST_STACK = 24, CAPS = 4, NAME_SIZE = 96 };

static constexpr uint64_t FIRST_ADDRESS = 0x400000;
static constexpr uint64_t INFO_TABLE_SIZE = 104;
static constexpr uint64_t LEAK_BYTES = 1 << 20;
static constexpr uint64_t LARGEST_BAND_WORDS = 1000;
static constexpr uint64_t INTERVAL_NS = 1'000'000;

struct plan {
    enum kind kind;
    uint32_t sites, bands, rounds;
};

static FILE *file;
static bool is_defining_info_tables;

/* Newer runtimes state an IPE event's length as one more than they write. */
static void overstate_lengths(uint8_t *block, size_t size)
{
    constexpr size_t marker_size = 24;
    for (uint8_t *at = block + marker_size; at < block + size;) {
        size_t length = evl_load(at + EVL_EVENT_HEAD_SIZE, sizeof(uint16_t));
        evl_put_U16(at + EVL_EVENT_HEAD_SIZE, (uint16_t)(length + 1));
        at += EVL_VARIABLE_HEAD_SIZE + length;
    }
}

static bool write_block(void *data, size_t size)
{
    if (is_defining_info_tables)
        overstate_lengths(data, size);
    return fwrite(data, 1, size, file) == size;
}

static void check(enum evl_status status)
{
    if (status != EVL_OK) {
        fprintf(stderr, "make_heap_log: %s\n", evl_trace_error());
        exit(EXIT_FAILURE);
    }
}

static uint32_t random_below(uint32_t limit)
{
    return (uint32_t)((uint64_t)lrand48() % limit);
}

static uint64_t address_of(uint32_t site)
{
    return FIRST_ADDRESS + (site * INFO_TABLE_SIZE);
}

static uint32_t site_of(const struct plan *plan, uint32_t band)
{
    return band * (plan->sites / plan->bands);
}

static void define_site(enum kind kind, uint32_t site)
{
    char name[NAME_SIZE], type[NAME_SIZE], label[NAME_SIZE], module[NAME_SIZE], place[NAME_SIZE];
    uint32_t module_number = site / SITES_PER_MODULE;
    snprintf(name, sizeof name, "sat_s%" PRIx32 "_info", site);
    snprintf(type, sizeof type, "Map Text [Record%" PRIu32 "]", site % TYPES);
    snprintf(label, sizeof label, "function%" PRIu32, site);
    snprintf(module, sizeof module, "Service.Part%" PRIu32, module_number);
    snprintf(place, sizeof place, "src/Service/Part%" PRIu32 ".hs:%" PRIu32 ":5-40", module_number,
             1 + (site % SITES_PER_MODULE));
    if (kind == STACKS || kind == TICKS)
        EVL_POST(heap_prof_cost_centre, site + 1, evl_text(label), evl_text(module),
                 evl_text(place), 0);
    else
        EVL_POST(ipe, address_of(site), evl_text(name), evl_text("15"), evl_text(type),
                 evl_text(label), evl_text(module), evl_text(place));
}

static void define_sites(const struct plan *plan)
{
    /* Between these two flushes, blocks hold nothing but definitions. */
    check(evl_trace_flush());
    is_defining_info_tables = plan->kind == INFO_TABLES || plan->kind == TICKY;
    for (uint32_t site = 0; site < plan->sites; site++)
        define_site(plan->kind, site);
    check(evl_trace_flush());
    is_defining_info_tables = false;

    for (uint32_t band = 0; plan->kind == TICKY && band < plan->bands; band++) {
        char name[NAME_SIZE];
        snprintf(name, sizeof name, "go{v s%" PRIx32 "} (fun)", band);
        EVL_POST(ticky_counter_def, band, 1, evl_text("i"), evl_text(name),
                 address_of(site_of(plan, band)), evl_text("{\"fvs\":\"I\",\"args\":\"i\"}"));
    }
}

/* Each frame's caller has half its number, so that the stacks share their outer frames. */
static struct evl_bytes stack_of(const struct plan *plan, uint32_t band, uint32_t *room)
{
    uint32_t ids[DEEPEST_STACK];
    size_t depth = 0;
    for (uint32_t id = site_of(plan, band) + 1; id > 0 && depth < DEEPEST_STACK; id /= 2)
        ids[depth++] = id;
    return evl_stack(room, ids, depth);
}

static void post_sample(const struct plan *plan, uint32_t round, uint32_t band)
{
    uint64_t bytes = band == 0 ? (round + 1) * LEAK_BYTES
                               : sizeof(uint64_t) * (2 + random_below(LARGEST_BAND_WORDS));
    uint32_t room[DEEPEST_STACK];
    char label[NAME_SIZE];
    switch (plan->kind) {
    case INFO_TABLES:
        snprintf(label, sizeof label, "0x%" PRIx64, address_of(site_of(plan, band)));
        EVL_POST(heap_prof_sample_string, 0, bytes, evl_text(label));
        break;
    case STACKS:
        EVL_POST(heap_prof_sample_cost_centre, 0, bytes, stack_of(plan, band, room));
        break;
    case TICKS:
        EVL_POST(prof_sample_cost_centre, band % CAPS, round, stack_of(plan, band, room));
        break;
    default:
        EVL_POST(ticky_counter_sample, band, 1, bytes, 0);
    }
}

static void shuffle(uint32_t *bands, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        uint32_t other = random_below(i + 1);
        bands[i] = bands[other];
        bands[other] = i;
    }
}

static void post_rounds(const struct plan *plan)
{
    bool is_heap = plan->kind == INFO_TABLES || plan->kind == STACKS;
    struct evl_bytes no = evl_text("");
    if (is_heap)
        EVL_POST(heap_prof_begin, 0, INTERVAL_NS,
                 plan->kind == STACKS ? BY_COST_CENTRE : BY_INFO_TABLE, no, no, no, no, no, no, no);
    if (plan->kind == TICKS)
        EVL_POST(prof_begin, INTERVAL_NS);

    uint32_t *order = calloc(plan->bands, sizeof *order);
    if (!order)
        abort();
    for (uint32_t round = 0; round < plan->rounds; round++) {
        shuffle(order, plan->bands);
        if (is_heap)
            EVL_POST(heap_prof_sample_begin, 0);
        for (uint32_t i = 0; i < plan->bands; i++)
            post_sample(plan, round, order[i]);
        if (is_heap)
            EVL_POST(heap_prof_sample_end, 0);
    }
    free(order);
}

static bool parse_plan(int argc, char **argv, struct plan *plan)
{
    if (argc != 6)
        return false;
    *plan = (struct plan){
        .sites = (uint32_t)strtoul(argv[3], nullptr, 10),
        .bands = (uint32_t)strtoul(argv[4], nullptr, 10),
        .rounds = (uint32_t)strtoul(argv[5], nullptr, 10),
    };
    while (plan->kind < KIND_COUNT && strcmp(argv[1], KINDS[plan->kind]) != 0)
        plan->kind++;
    return plan->kind < KIND_COUNT && plan->bands > 0 && plan->bands <= plan->sites;
}

int main(int argc, char **argv)
{
    struct plan plan;
    if (!parse_plan(argc, argv, &plan)) {
        fputs("usage: make_heap_log hi|hc|time|ticky FILE SITES BANDS ROUNDS\n", stderr);
        return EXIT_FAILURE;
    }
    file = fopen(argv[2], "wb");
    if (!file) {
        perror(argv[2]);
        return EXIT_FAILURE;
    }
    struct evl_trace_options options = {.size = sizeof options, .classes = "T"};
    check(evl_trace_start_sink(&(struct evl_sink){.write = write_block}, &options));
    define_sites(&plan);
    post_rounds(&plan);
    check(evl_trace_shutdown());
    return fclose(file) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
