#include "analysis/distribution.h"

/* Each power of two has this many buckets of equal width. */
enum { STEP_BITS = 7, STEPS = 1 << STEP_BITS, BUCKET_COUNT = (64 - STEP_BITS + 1) * STEPS };
enum { MOST_EXACT = 4096 };

static size_t bucket_of(uint64_t value)
{
    int shift = 63 - __builtin_clzll(value | STEPS) - STEP_BITS;
    return ((size_t)shift * STEPS) + (value >> shift);
}

static uint64_t middle_of(size_t bucket)
{
    size_t shift = sub_capped(bucket / STEPS, 1);
    return ((bucket - (shift * STEPS)) << shift) + ((UINT64_C(1) << shift) / 2);
}

void distribution_free(struct distribution *distribution)
{
    g_free(distribution->values);
}

static void change_to_buckets(struct distribution *distribution)
{
    g_autofree uint64_t *values = distribution->values;
    distribution->values = g_new0(uint64_t, BUCKET_COUNT);
    for (size_t i = 0; i < MOST_EXACT; i++)
        distribution->values[bucket_of(values[i])]++;
}

void distribution_add(struct distribution *distribution, uint64_t value)
{
    uint64_t before = distribution->count++;
    if (before == 1)
        distribution->values = g_memdup2(&distribution->max, sizeof distribution->max);
    distribution->total = add_capped(distribution->total, value);
    distribution->max = max_u64(distribution->max, value);
    if (before == 0)
        return;
    if (before >= MOST_EXACT) {
        if (UNLIKELY(before == MOST_EXACT))
            change_to_buckets(distribution);
        distribution->values[bucket_of(value)]++;
        return;
    }
    bool is_full = (before & (before - 1)) == 0;
    if (is_full)
        distribution->values = g_renew(uint64_t, distribution->values, 2 * before);
    distribution->values[before] = value;
}

static int ascending(const void *a, const void *b)
{
    return compare_u64(*(const uint64_t *)a, *(const uint64_t *)b);
}

uint64_t distribution_percentile(const struct distribution *distribution, unsigned percent)
{
    if (distribution->count == 1)
        return distribution->max;
    uint64_t rank = max_u64(((distribution->count * percent) + 99) / 100, 1);
    if (distribution->count <= MOST_EXACT) {
        qsort(distribution->values, distribution->count, sizeof(uint64_t), ascending);
        return distribution->values[rank - 1];
    }
    size_t bucket = 0;
    for (uint64_t passed = distribution->values[0]; passed < rank;)
        passed += distribution->values[++bucket];
    return min_u64(middle_of(bucket), distribution->max);
}

void add_percentile_columns(struct table *table)
{
    ADD_COLUMNS(table, {"p50_ns", "p50"}, {"p90_ns", "p90"}, {"p99_ns", "p99"}, {"max_ns", "Max"});
}

void add_percentile_cells(struct table *table, const struct distribution *distribution)
{
    static const unsigned percents[] = {50, 90, 99};
    bool has_values = distribution->count > 0;
    for (size_t i = 0; i < COUNT_OF(percents); i++) {
        uint64_t value = has_values ? distribution_percentile(distribution, percents[i]) : 0;
        ADD_CELLS(table, known_if(has_values, duration_cell(value)));
    }
    ADD_CELLS(table, known_if(has_values, duration_cell(distribution->max)));
}
