/* A made-up server. Its cache grows, and with it the pauses of its major collections. */
#include "demo/demos.h"
#include "demo/script.h"
#include "model/censuses.h"

enum { ROUNDS = 240, ROUNDS_PER_MAJOR = 30, ROUNDS_PER_CENSUS = 5, WARM_ROUND = 40 };
enum : uint32_t { MAIN_THREAD = 1, SEED = 7 };

static constexpr uint64_t ROUND_NS = 6 * NS_PER_MS;
static constexpr uint64_t NURSERY_BYTES = 8 * MIB;
static constexpr uint64_t STEADY_BYTES = 12 * MIB;
static constexpr uint64_t LEAK_BYTES_PER_ROUND = 700 * KIB;

struct server {
    struct draft draft;
    uint16_t caps;
    GRand *random;
    uint32_t last_thread;
    unsigned round;
    uint64_t now_ns;
};

static uint64_t about_us(const struct server *server, int us)
{
    return (uint64_t)g_rand_int_range(server->random, us * 500, us * 1500);
}

static uint64_t cache_bytes(const struct server *server)
{
    return sub_capped(server->round, WARM_ROUND) * LEAK_BYTES_PER_ROUND;
}

static uint64_t post_span(struct server *server, uint16_t cap, const char *name, uint64_t at_ns,
                          int us)
{
    g_autofree char *start = g_strconcat("START ", name, nullptr);
    g_autofree char *stop = g_strconcat("STOP ", name, nullptr);
    uint64_t end_ns = at_ns + about_us(server, us);
    POST(&server->draft, at_ns, cap, USER_MSG, TEXT(start));
    POST(&server->draft, end_ns, cap, USER_MSG, TEXT(stop));
    return end_ns;
}

/* A request asks its cap's database thread, and waits for the answer. The result is its end. */
static uint64_t serve(struct server *server, uint16_t cap, uint64_t at_ns)
{
    struct draft *draft = &server->draft;
    uint32_t database = MAIN_THREAD + 1U + cap;
    uint32_t thread = ++server->last_thread;
    g_autofree char *label = g_strdup_printf("request-%u", thread);
    POST(draft, at_ns, cap, CREATE_THREAD, N(thread));
    POST(draft, at_ns, cap, THREAD_LABEL, N(thread), TEXT(label));
    POST(draft, at_ns, cap, RUN_THREAD, N(thread));
    POST(draft, at_ns, cap, USER_MSG, TEXT("START request"));
    at_ns = post_span(server, cap, "parse", at_ns + about_us(server, 10), 90);
    POST(draft, at_ns, cap, THREAD_WAKEUP, N(database), N(cap));
    POST(draft, at_ns, cap, STOP_THREAD, N(thread), N(EVL_STOP_MVAR));

    at_ns += about_us(server, 15);
    POST(draft, at_ns, cap, RUN_THREAD, N(database));
    at_ns += about_us(server, 250);
    POST(draft, at_ns, cap, THREAD_WAKEUP, N(thread), N(cap));
    POST(draft, at_ns, cap, STOP_THREAD, N(database), N(EVL_STOP_MVAR));

    at_ns += about_us(server, 15);
    POST(draft, at_ns, cap, RUN_THREAD, N(thread));
    at_ns = post_span(server, cap, "render", at_ns, 300) + about_us(server, 10);
    POST(draft, at_ns, cap, USER_MSG, TEXT("STOP request"));
    POST(draft, at_ns, cap, STOP_THREAD, N(thread), N(EVL_STOP_FINISHED));
    return at_ns;
}

static void serve_round(struct server *server)
{
    uint64_t from_ns = server->now_ns;
    for (uint16_t cap = 0; cap < server->caps; cap++) {
        /* Traffic is thin until the server is warm. */
        int gap_us = (server->round < WARM_ROUND ? 900 : 60) * (cap + 1);
        uint64_t at_ns = from_ns + about_us(server, gap_us);
        while (at_ns < from_ns + ROUND_NS) {
            at_ns = serve(server, cap, at_ns);
            server->now_ns = max_u64(server->now_ns, at_ns);
            at_ns += about_us(server, gap_us);
        }
    }
}

static void collect(struct server *server)
{
    struct draft *draft = &server->draft;
    bool is_major = server->round % ROUNDS_PER_MAJOR == 0;
    uint64_t live_bytes = STEADY_BYTES + cache_bytes(server);
    uint64_t copied_bytes = is_major ? live_bytes : LEAK_BYTES_PER_ROUND;
    uint64_t start_ns = server->now_ns + about_us(server, 30);
    /* It copies about a byte in each nanosecond. */
    uint64_t end_ns = start_ns + copied_bytes + about_us(server, 100);
    POST(draft, server->now_ns, 0, REQUEST_SEQ_GC);
    POST(draft, start_ns, 0, GC_START);
    POST(draft, start_ns, 0, GC_WORK);
    POST(draft, end_ns, 0, GC_END);
    POST(draft, end_ns, 0, GC_STATS_GHC, N(0), N(is_major), N(copied_bytes), N(0), N(0), N(1),
         N(copied_bytes), N(copied_bytes));
    POST(draft, end_ns, 0, HEAP_SIZE, N(0), N((2 * live_bytes) + (server->caps * NURSERY_BYTES)));
    if (is_major)
        POST(draft, end_ns, 0, HEAP_LIVE, N(0), N(live_bytes));
    for (uint16_t cap = 0; cap < server->caps; cap++)
        POST(draft, end_ns, cap, HEAP_ALLOCATED, N(0), N(server->round * NURSERY_BYTES));
    server->now_ns = end_ns;
}

static void take_census(struct server *server)
{
    const struct {
        const char *name;
        uint64_t bytes;
    } bands[] = {
        {"Cache.Entry", cache_bytes(server) * 2 / 3},
        {"ARR_WORDS", (STEADY_BYTES / 2) + (cache_bytes(server) / 3)},
        {"Data.Map.Internal.Bin", STEADY_BYTES / 3},
        {"STACK", STEADY_BYTES / 6},
    };
    struct draft *draft = &server->draft;
    POST(draft, server->now_ns, EVL_NO_CAP, HEAP_PROF_SAMPLE_BEGIN);
    for (size_t i = 0; i < COUNT_OF(bands); i++)
        POST(draft, server->now_ns, EVL_NO_CAP, HEAP_PROF_SAMPLE_STRING, N(0), N(bands[i].bytes),
             TEXT(bands[i].name));
    POST(draft, server->now_ns, EVL_NO_CAP, HEAP_PROF_SAMPLE_END);
}

static void start_thread(struct server *server, uint16_t cap, const char *label)
{
    uint32_t thread = ++server->last_thread;
    struct range run = {server->now_ns, server->now_ns + about_us(server, 100)};
    POST(&server->draft, run.from_ns, cap, CREATE_THREAD, N(thread));
    POST(&server->draft, run.from_ns, cap, THREAD_LABEL, N(thread), TEXT(label));
    script_run(&server->draft, cap, thread, run, EVL_STOP_MVAR);
    server->now_ns = run.to_ns;
}

void write_tour(struct output *out, const struct demo *demo)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(SEED);
    struct server server = {script_begin(out, demo->name, demo->caps), demo->caps, random};
    struct draft *draft = &server.draft;
    POST(draft, 0, EVL_NO_CAP, HEAP_INFO_GHC, N(0), N(2), N(0), N(NURSERY_BYTES), N(MIB),
         N(4 * KIB));
    POST(draft, 0, EVL_NO_CAP, HEAP_PROF_BEGIN, N(0), N(ROUNDS_PER_CENSUS * ROUND_NS),
         N(BREAKDOWN_CLOSURE_TYPE));
    start_thread(&server, 0, "main");
    for (uint16_t cap = 0; cap < demo->caps; cap++)
        start_thread(&server, cap, "database");
    for (server.round = 1; server.round <= ROUNDS; server.round++) {
        if (server.round == WARM_ROUND)
            POST(draft, server.now_ns, 0, USER_MARKER, TEXT("warm"));
        serve_round(&server);
        collect(&server);
        if (server.round % ROUNDS_PER_CENSUS == 0)
            take_census(&server);
    }
    POST(draft, server.now_ns, 0, USER_MARKER, TEXT("shutting down"));
    script_end(draft, server.now_ns + ROUND_NS, demo->caps);
}
