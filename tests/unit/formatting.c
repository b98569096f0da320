/* Numbers, units and untrusted text. */
#include "support/testing.h"
#include "support/text.h"
#include "support/units.h"

#include <inttypes.h>
#include <stdio.h>

static void check_decimal(uint64_t number)
{
    char ours[DECIMAL_ROOM];
    char theirs[DECIMAL_ROOM];
    *write_decimal(ours, number) = '\0';
    snprintf(theirs, sizeof theirs, "%" PRIu64, number);
    assert_string_equal(ours, theirs);
}

static void decimals_equal_printf(void **)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int i = 0; i < 100'000; i++)
        check_decimal((((uint64_t)g_rand_int(random) << 32) | g_rand_int(random)) >> (i % 64));
    for (uint64_t power = 1, i = 0; i < 20; i++, power *= 10) {
        check_decimal(power - 1);
        check_decimal(power);
    }
    check_decimal(UINT64_MAX);
}

static void durations_are_parsed_exactly(void **)
{
    uint64_t ns;
    assert_true(parse_duration("1.5s", &ns) && ns == 1'500'000'000);
    assert_true(parse_duration("1m30s", &ns) && ns == 90'000'000'000);
    assert_true(parse_duration("200ms", &ns) && ns == 200'000'000);
    assert_true(parse_duration("1268.000000001s", &ns) && ns == 1'268'000'000'001);
    assert_true(parse_duration("3µs", &ns) && ns == 3'000);
    static const char *const refused[] = {"", "5", "s", "-1s", "1.2.3s", "1s2", "99999999999h"};
    for (size_t i = 0; i < COUNT_OF(refused); i++)
        assert_false(parse_duration(refused[i], &ns));
}

static void figures_have_three_digits(void **)
{
    assert_string_equal(format_duration(999).text, "999 ns");
    assert_string_equal(format_duration(999'999).text, "1.00 ms");
    assert_string_equal(format_duration(12'345'678).text, "12.3 ms");
    assert_string_equal(format_bytes(3 * MIB / 2).text, "1.50 MiB");
    assert_string_equal(format_count(UINT64_MAX).text, "18,446,744,073,709,551,615");
}

static void check_text(void (*put)(struct output *, struct evl_bytes), const char *text,
                       const char *expected)
{
    struct output out = output_to_memory();
    put(&out, bytes_of(text));
    g_autofree char *result = output_to_string(&out);
    assert_string_equal(result, expected);
}

static void text_stays_text(void **)
{
    check_text(put_utf8, "a\xff\xe2\x82 é and more", "a��� é and more");
    check_text(put_utf8, "\xed\xa0\x80", "���");
    check_text(put_for_terminal, "\033[2J\n\xc2\x9b\"é", "\\x1b[2J\\n\\x9b\"é");
    check_text(put_json_string, "\"\\\001\xff", "\"\\\"\\\\\\u0001�\"");
    check_text(put_csv_field, "=1+1", "'=1+1");
    check_text(put_csv_field, "@a,\"b\"", "\"'@a,\"\"b\"\"\"");
    assert_int_equal(text_width(bytes_of("こんé")), 5);
}

static void counts_are_digits_alone(void **)
{
    static const char *const wrong[] = {
        "", " 3", "\v3", "\v-3", "+3", "3 ", "18446744073709551616"};
    uint64_t count;
    for (size_t i = 0; i < COUNT_OF(wrong); i++)
        assert_false(parse_count(wrong[i], &count));
    assert_true(parse_count("18446744073709551615", &count));
    assert_int_equal(count, UINT64_MAX);

    static const char *const not_hex[] = {"", "0x1f", "-f", "fg", "10000000000000000"};
    for (size_t i = 0; i < COUNT_OF(not_hex); i++)
        assert_false(parse_hex(not_hex[i], &count));
    assert_true(parse_hex("00fF", &count));
    assert_int_equal(count, 255);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(decimals_equal_printf),   cmocka_unit_test(durations_are_parsed_exactly),
        cmocka_unit_test(counts_are_digits_alone), cmocka_unit_test(figures_have_three_digits),
        cmocka_unit_test(text_stays_text),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
