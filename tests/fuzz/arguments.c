/* Any text as a time, a size, a count, a budget, or the value of a filter. */
#include "harness.h"
#include "support/units.h"

void fuzz_set_up(void)
{
    g_autoptr(GMappedFile) log =
        g_mapped_file_new(FIXTURES "/awkward/throw-to.eventlog", false, nullptr);
    g_autoptr(GBytes) bytes = g_mapped_file_get_bytes(log);
    write_input(bytes_in(bytes));
}

/* What the program prints of a number, it takes back. */
static void parse_numbers(const char *text)
{
    uint64_t number;
    uint64_t again;
    if (parse_duration(text, &number)) {
        REQUIRE(parse_duration(format_moment(number).text, &again));
        REQUIRE(again == number - (number % NS_PER_US));
    }
    if (parse_count(text, &number))
        REQUIRE(parse_bytes(text, &again) && again == number);
    if (parse_bytes(text, &number) && number < UINT64_MAX / 2) {
        REQUIRE(parse_bytes(format_bytes(number).text, &again));
        REQUIRE(max_u64(again, number) - min_u64(again, number) <= number / 100);
    }
}

void fuzz(struct evl_bytes input)
{
    g_autofree char *text = input_text(input);
    parse_numbers(text);
    run_words((char *[]){"compare", "--fail-if", text, "in", "in", nullptr});
    run_words((char *[]){"gc", "--from", text, "in", nullptr});
    static char *const filters[] = {"--to", "--cap", "--thread", "--type"};
    for (size_t i = 0; i < COUNT_OF(filters); i++)
        run_words((char *[]){"show", "--no-header", filters[i], text, "in", nullptr});
}
