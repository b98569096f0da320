#include "write/clock.h"

#include "base/util.h"

#include <pthread.h>
#ifdef __x86_64__
#include <cpuid.h>
#endif

static constexpr uint64_t LEASE_NS = 100 * NS_PER_US;
static constexpr uint64_t MEASURING_NS = 2 * NS_PER_MS;

/* A reading that took longer was interrupted, so its two clocks are not of one moment. */
static constexpr uint64_t LONGEST_READING_TICKS = 1000;

/* Two rates in a row must agree to one part in this many. One across a suspend does not. */
static constexpr uint64_t STEADY_PARTS = 1000;

static pthread_once_t origin_once = PTHREAD_ONCE_INIT;
static uint64_t origin_ns;
static bool has_counter;

uint64_t evl_timespec_ns(struct timespec time)
{
    return ((uint64_t)time.tv_sec * NS_PER_S) + (uint64_t)time.tv_nsec;
}

static uint64_t monotonic_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return evl_timespec_ns(now);
}

/* Whether it ticks at one rate whatever the processor's frequency and sleep state. */
static bool counter_is_invariant(void)
{
#ifdef __x86_64__
    constexpr unsigned power_management_leaf = 0x8000'0007;
    constexpr unsigned invariant_tsc = 1U << 8;
    unsigned eax, ebx, ecx, edx;
    return __get_cpuid(power_management_leaf, &eax, &ebx, &ecx, &edx) && (edx & invariant_tsc);
#else
    return false;
#endif
}

static void set_origin(void)
{
    has_counter = counter_is_invariant();
    origin_ns = monotonic_ns();
}

uint64_t evl_trace_now(void)
{
    pthread_once(&origin_once, set_origin);
    return monotonic_ns() - origin_ns;
}

static void measure_rate(struct evl_tick_rate *rate, struct evl_anchor now)
{
    if (now.ns - rate->since.ns < MEASURING_NS)
        return;
    uint64_t scale = 0;
    if (rate->since.ticks > 0 && now.ticks > rate->since.ticks) {
        double ns_per_tick =
            (double)(now.ns - rate->since.ns) / (double)(now.ticks - rate->since.ticks);
        scale = (uint64_t)(ns_per_tick * (double)(UINT64_C(1) << EVL_SCALE_BITS));
    }
    uint64_t difference = max_u64(scale, rate->scale) - min_u64(scale, rate->scale);
    *rate = (struct evl_tick_rate){now, scale, .is_steady = difference < scale / STEADY_PARTS};
}

void evl_clock_renew(struct evl_clock_line *line, struct evl_tick_rate *rate)
{
    pthread_once(&origin_once, set_origin);
    uint64_t before = has_counter ? evl_ticks() : 0;
    uint64_t now_ns = monotonic_ns() - origin_ns;
    evl_clock_advance(line, now_ns);
    line->lease_ticks = 0;
    if (!has_counter)
        return;

    uint64_t reading_ticks = evl_ticks() - before;
    if (reading_ticks > LONGEST_READING_TICKS)
        return;
    struct evl_anchor now = {before + (reading_ticks / 2), now_ns};
    measure_rate(rate, now);
    if (!rate->is_steady)
        return;
    line->base_ticks = now.ticks;
    line->base_ns = now.ns;
    line->scale = rate->scale;
    line->lease_ticks = (LEASE_NS << EVL_SCALE_BITS) / rate->scale;
}
