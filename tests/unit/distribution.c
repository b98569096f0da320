/* Percentiles and rankings, against sorting everything. */
#include "analysis/distribution.h"
#include "analysis/ranking.h"
#include "support/testing.h"

static int ascending(const void *a, const void *b)
{
    return compare_u64(*(const uint64_t *)a, *(const uint64_t *)b);
}

static uint64_t *random_values(uint32_t seed, size_t count)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    uint64_t *values = g_new(uint64_t, count);
    for (size_t i = 0; i < count; i++)
        values[i] = ((uint64_t)g_rand_int(random) << 32) >> g_rand_int_range(random, 0, 64);
    return values;
}

static void percentiles_are_exact_and_then_close(void **)
{
    static const size_t counts[] = {1, 2, 3, 100, 4096, 4097, 50'000};
    for (uint32_t seed = 0; seed < COUNT_OF(counts); seed++) {
        size_t count = counts[seed];
        g_autofree uint64_t *values = random_values(seed, count);
        struct distribution distribution = {};
        for (size_t i = 0; i < count; i++)
            distribution_add(&distribution, values[i]);
        qsort(values, count, sizeof *values, ascending);
        for (unsigned percent = 1; percent <= 100; percent += 3) {
            uint64_t exact = values[(((count * percent) + 99) / 100) - 1];
            uint64_t slack = count <= 4096 ? 0 : exact / 250;
            assert_in_range(distribution_percentile(&distribution, percent), exact - slack,
                            add_capped(exact, slack));
        }
        distribution_free(&distribution);
    }
}

static void a_ranking_keeps_the_highest(void **)
{
    constexpr size_t count = 1000;
    for (size_t limit = 1; limit < 2 * count; limit *= 3) {
        g_autofree uint64_t *values = random_values((uint32_t)limit, count);
        struct ranking ranking = ranking_new(sizeof(struct ranked), limit);
        for (size_t i = 0; i < count; i++) {
            if (ranking_wants(&ranking, values[i]))
                ranking_add(&ranking, &(struct ranked){values[i], bytes_of("label")});
        }
        qsort(values, count, sizeof *values, ascending);
        assert_int_equal(ranking_sort(&ranking), min_u64(limit, count));
        for (size_t i = 0; i < min_u64(limit, count); i++)
            assert_int_equal(((const struct ranked *)ranking_item(&ranking, i))->score,
                             values[count - 1 - i]);
        ranking_free(&ranking);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(percentiles_are_exact_and_then_close),
        cmocka_unit_test(a_ranking_keeps_the_highest),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
