/*
 * A small work-stealing scheduler that writes an eventlog.
 *
 * Each cap is an OS thread with a pool of sparks, and some have a green thread. Those threads
 * count primes: each sparks its range in pieces, and then works through them in order. A cap with
 * nothing to run takes sparks from its own pool, or steals them from another's.
 *
 * usage: scheduler LOG [CLASSES]     With - as the LOG it prints the lines of +RTS -v.
 */
#include <evlog/writer.h>

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <time.h>

enum { CAPS = 3, SEARCHES = 2, PIECES = 100, PIECE_SIZE = 10'000, IDLE_NS = 50'000 };

/* A piece of work that any thread may claim. */
struct spark {
    uint32_t from;
    atomic_uint owner; /* the thread that claimed it, or 0 */
    atomic_bool is_done;
    uint32_t primes;
};

/* A green thread. It runs one step at a time, and `next` is all of its stack. */
struct search {
    uint32_t id;
    enum evl_stop_status stopped_for; /* 0 before its first step */
    size_t next;
    uint32_t primes;
    struct spark pieces[PIECES];
};

struct cap {
    uint16_t number;
    pthread_t os_thread;
    struct search *search; /* its one green thread, or null */
    struct evl_spark_counters counters;

    pthread_mutex_t pool_lock;
    struct spark *pool[PIECES];
    size_t pool_size;
};

static struct cap caps[CAPS];
static struct search searches[SEARCHES];
static atomic_uint last_thread_id;
static atomic_uint searches_left = SEARCHES;

static bool is_prime(uint32_t number)
{
    for (uint32_t divisor = 2; divisor * divisor <= number; divisor++) {
        if (number % divisor == 0)
            return false;
    }
    return number >= 2;
}

static bool claim(struct spark *spark, uint32_t thread)
{
    unsigned nobody = 0;
    return atomic_compare_exchange_strong(&spark->owner, &nobody, thread);
}

static void evaluate(struct spark *spark)
{
    for (uint32_t number = spark->from; number < spark->from + PIECE_SIZE; number++)
        spark->primes += is_prime(number);
    spark->is_done = true;
}

static void push_spark(struct cap *cap, struct spark *spark)
{
    EVL_POST(spark_create, cap->number);
    cap->counters.created++;
    pthread_mutex_lock(&cap->pool_lock);
    cap->pool[cap->pool_size++] = spark;
    pthread_mutex_unlock(&cap->pool_lock);
}

/* The newest, which the search itself will come to last. Null if the pool is empty. */
static struct spark *pop_spark(struct cap *cap)
{
    pthread_mutex_lock(&cap->pool_lock);
    struct spark *spark = cap->pool_size > 0 ? cap->pool[--cap->pool_size] : nullptr;
    pthread_mutex_unlock(&cap->pool_lock);
    return spark;
}

static size_t pool_size(struct cap *cap)
{
    pthread_mutex_lock(&cap->pool_lock);
    size_t size = cap->pool_size;
    pthread_mutex_unlock(&cap->pool_lock);
    return size;
}

static void post_counters(struct cap *cap)
{
    EVL_POST(spark_counters, cap->number, cap->counters.created, cap->counters.dud,
             cap->counters.overflowed, cap->counters.converted, cap->counters.gcd,
             cap->counters.fizzled, pool_size(cap));
}

static uint32_t create_thread(const struct cap *cap, const char *kind)
{
    uint32_t id = ++last_thread_id;
    EVL_POST(create_thread, cap->number, id);
    if (EVL_IS_WANTED(thread_label)) {
        char label[32];
        snprintf(label, sizeof label, "%s-%u", kind, id);
        EVL_POST(thread_label, cap->number, id, evl_text(label));
    }
    return id;
}

static enum evl_stop_status step(struct cap *cap, struct search *search)
{
    if (search->stopped_for == 0) {
        EVL_POST(user_msg, cap->number, evl_text("START search"));
        for (size_t i = 0; i < PIECES; i++)
            push_spark(cap, &search->pieces[i]);
        return EVL_STOP_YIELDING;
    }
    struct spark *piece = &search->pieces[search->next];
    if (claim(piece, search->id))
        evaluate(piece);
    if (!piece->is_done)
        return EVL_STOP_BLACK_HOLE;
    search->primes += piece->primes;
    if (++search->next < PIECES)
        return EVL_STOP_YIELDING;
    EVL_POST(user_msg, cap->number, evl_text("STOP search"));
    searches_left--;
    return EVL_STOP_FINISHED;
}

/* False if the cap's thread cannot run now. */
static bool run_search(struct cap *cap)
{
    struct search *search = cap->search;
    if (!search || search->stopped_for == EVL_STOP_FINISHED)
        return false;
    const struct spark *piece = &search->pieces[search->next];
    if (search->stopped_for == EVL_STOP_BLACK_HOLE) {
        if (!piece->is_done)
            return false;
        EVL_POST(thread_wakeup, cap->number, search->id, cap->number);
    }
    EVL_POST(run_thread, cap->number, search->id);
    search->stopped_for = step(cap, search);
    EVL_POST(stop_thread, cap->number, search->id, search->stopped_for,
             search->stopped_for == EVL_STOP_BLACK_HOLE ? piece->owner : 0);
    return true;
}

/* False if the victim's pool is empty. */
static bool run_spark_of(struct cap *cap, struct cap *victim, uint32_t thread)
{
    struct spark *spark = pop_spark(victim);
    for (; spark && !claim(spark, thread); spark = pop_spark(victim)) {
        EVL_POST(spark_fizzle, cap->number);
        cap->counters.fizzled++;
    }
    if (!spark)
        return false;
    if (victim == cap)
        EVL_POST(spark_run, cap->number);
    else
        EVL_POST(spark_steal, cap->number, victim->number);
    cap->counters.converted++;
    evaluate(spark);
    return true;
}

/* A cap with sparks, starting with this one; or null. */
static struct cap *find_victim(const struct cap *cap)
{
    for (size_t i = 0; i < CAPS; i++) {
        struct cap *victim = &caps[(cap->number + i) % CAPS];
        if (pool_size(victim) > 0)
            return victim;
    }
    return nullptr;
}

/* False if no cap has any. */
static bool run_sparks(struct cap *cap)
{
    struct cap *victim = find_victim(cap);
    if (!victim)
        return false;
    uint32_t thread = create_thread(cap, "sparks");
    EVL_POST(create_spark_thread, cap->number, thread);
    EVL_POST(run_thread, cap->number, thread);
    while (run_spark_of(cap, victim, thread))
        post_counters(cap);
    EVL_POST(stop_thread, cap->number, thread, EVL_STOP_FINISHED, 0);
    return true;
}

static void *schedule(void *own_cap)
{
    struct cap *cap = own_cap;
    if (cap->search)
        cap->search->id = create_thread(cap, "search");
    for (;;) {
        if (run_search(cap) || run_sparks(cap))
            continue;
        if (searches_left == 0)
            break;
        nanosleep(&(struct timespec){.tv_nsec = IDLE_NS}, nullptr);
    }
    post_counters(cap);
    return nullptr;
}

static uint32_t count_primes(void)
{
    for (uint32_t i = 0; i < SEARCHES * PIECES; i++)
        searches[i / PIECES].pieces[i % PIECES].from = i * PIECE_SIZE;
    for (size_t i = 0; i < CAPS; i++) {
        caps[i].number = (uint16_t)i;
        caps[i].search = i < SEARCHES ? &searches[i] : nullptr;
        pthread_mutex_init(&caps[i].pool_lock, nullptr);
        evl_cap_add(caps[i].number);
    }
    EVL_POST(user_marker, 0, evl_text("counting"));
    for (size_t i = 0; i < CAPS; i++)
        pthread_create(&caps[i].os_thread, nullptr, schedule, &caps[i]);
    for (size_t i = 0; i < CAPS; i++)
        pthread_join(caps[i].os_thread, nullptr);

    uint32_t primes = 0;
    for (size_t i = 0; i < SEARCHES; i++)
        primes += searches[i].primes;
    return primes;
}

static int report_failure(void)
{
    fprintf(stderr, "scheduler: %s\n", evl_trace_error());
    return 1;
}

int main(int argc, char **argv)
{
    if (argc < 2) {
        fputs("usage: scheduler LOG [CLASSES]\n", stderr);
        return 2;
    }
    struct evl_trace_options options = {.size = sizeof options,
                                        .classes = argc > 2 ? argv[2] : "f"};
    enum evl_status status = strcmp(argv[1], "-") == 0 ? evl_trace_start_stderr(&options)
                                                       : evl_trace_start_file(argv[1], &options);
    if (status != EVL_OK)
        return report_failure();
    evl_trace_announce(&(struct evl_process){.runtime = "example scheduler", .arguments = argv});
    printf("%u primes below %d\n", count_primes(), SEARCHES * PIECES * PIECE_SIZE);
    return evl_trace_shutdown() == EVL_OK ? 0 : report_failure();
}
