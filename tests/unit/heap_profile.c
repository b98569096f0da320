/* The heap profile as one of the observers of a whole scan, which is how findings get it. */
#include "analysis/heap_report.h"
#include "log/passes.h"
#include "support/builder.h"
#include "support/testing.h"

#include <glib/gstdio.h>
#include <unistd.h>

enum { CENSUS_COUNT = 4 };

static void put_sample(GByteArray *log, uint64_t time_ns, const char *label, uint64_t bytes)
{
    put_head(log, EVL_HEAP_PROF_SAMPLE_STRING, time_ns);
    put_integer(log, 1 + sizeof bytes + strlen(label) + 1, 2);
    put_integer(log, 0, 1);
    put_integer(log, bytes, sizeof bytes);
    put_raw(log, label, strlen(label) + 1);
}

static void put_info_table(GByteArray *log, uint64_t address)
{
    static const char fields[] = "leak_info\0"
                                 "15\0Int\0go\0Main\0Main.hs:3:1";
    put_head(log, EVL_IPE, 1);
    put_integer(log, sizeof address + sizeof fields, 2);
    put_integer(log, address, sizeof address);
    put_raw(log, fields, sizeof fields);
}

/* One band grows fast, one slowly, one is steady and one shrinks. */
static struct log *open_example(void)
{
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    PUT_HEADER(bytes, {EVL_HEAP_PROF_SAMPLE_BEGIN, 8}, {EVL_HEAP_PROF_SAMPLE_STRING, VARIABLE},
               {EVL_HEAP_PROF_SAMPLE_END, 8}, {EVL_IPE, VARIABLE});
    put_info_table(bytes, 0x10);
    put_info_table(bytes, 0x99);
    for (uint64_t second = 1; second <= CENSUS_COUNT; second++) {
        uint64_t time_ns = second * NS_PER_S;
        put_head(bytes, EVL_HEAP_PROF_SAMPLE_BEGIN, time_ns);
        put_integer(bytes, 0, 8);
        put_sample(bytes, time_ns, "0x20", 10 * second);
        put_sample(bytes, time_ns, "0x10", 100 * second);
        put_sample(bytes, time_ns, "0x30", 5000);
        put_sample(bytes, time_ns, "0x40", 1000 / second);
        put_head(bytes, EVL_HEAP_PROF_SAMPLE_END, time_ns);
        put_integer(bytes, 0, 8);
    }
    put_end_marker(bytes);

    g_autofree char *path = nullptr;
    int fd = g_file_open_tmp(nullptr, &path, nullptr);
    assert_int_equal(write(fd, bytes->data, bytes->len), bytes->len);
    close(fd);
    struct log *log = log_open_sorted(path);
    g_unlink(path);
    return log;
}

static struct heap_profile *scan(struct log *log, struct range range)
{
    struct model *model = log_new_model(log, range);
    struct heap_profile *profile = heap_profile_new(model, &log->scanner.health);
    log_run_model(log, model);
    log_define_sites(log, profile->censuses->sites);
    heap_profile_name_bands(profile, (struct band_choice){});
    model_free(model);
    log_close(log);
    return profile;
}

static void the_growing_bands_come_steepest_first(void **)
{
    struct heap_profile *profile = scan(open_example(), (struct range){2 * NS_PER_S, UINT64_MAX});
    const struct named_band *growing[3];
    assert_int_equal(heap_profile_fastest_growing(profile, growing, COUNT_OF(growing)), 2);
    assert_bytes_equal(growing[0]->name, "leak_info");
    assert_bytes_equal(band_location(growing[0]), "Main.hs:3:1");
    assert_true(trend_late_growth(&growing[0]->trend) == 200);
    assert_bytes_equal(growing[1]->name, "0x20");
    assert_null(band_location(growing[1]).data);

    /* The info table that no sample names is not kept. */
    assert_false(
        g_hash_table_contains(profile->censuses->sites->by_id[SITE_INFO_TABLE], id_key(0x99)));
    heap_profile_free(profile);
}

static void a_band_that_is_back_at_its_first_size_has_not_grown(void **)
{
    struct trend trend = {.first_bytes = 3000, .peak_bytes = 10'000};
    trend.levels[TREND_LEVELS - 1] = 0.3F;
    assert_true(trend_late_growth(&trend) == 0);
}

static void the_peaks_come_highest_first(void **)
{
    struct heap_profile *profile = scan(open_example(), ALL_TIME);
    struct report *report = report_new();
    heap_profile_report_peaks(profile, 3, report);
    const struct table *bands = report_table(report, "bands");
    assert_int_equal(table_cell(bands, 0, "peak_bytes").integer, 5000);
    assert_bytes_equal(table_cell(bands, 2, "band").text, "leak_info");
    assert_int_equal(bands->omitted_rows, 1);
    report_free(report);
    heap_profile_free(profile);
}

static void a_log_with_no_profile_has_no_bands(void **)
{
    struct heap_profile *profile =
        scan(log_open_sorted(FIXTURES "/awkward/plain.eventlog"), ALL_TIME);
    const struct named_band *growing[1];
    assert_int_equal(heap_profile_fastest_growing(profile, growing, COUNT_OF(growing)), 0);
    struct report *report = report_new();
    heap_profile_report_peaks(profile, 3, report);
    assert_non_null(strstr(report_table(report, "bands")->absent, "-hT"));
    report_free(report);
    heap_profile_free(profile);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_growing_bands_come_steepest_first),
        cmocka_unit_test(a_band_that_is_back_at_its_first_size_has_not_grown),
        cmocka_unit_test(the_peaks_come_highest_first),
        cmocka_unit_test(a_log_with_no_profile_has_no_bands),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
