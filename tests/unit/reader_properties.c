/* What must hold for any log. Every input is seeded. */
#include "read/stream.h"
#include "support/builder.h"
#include "support/reading.h"

static int by_time_then_offset(const void *a, const void *b)
{
    const struct seen *one = a;
    const struct seen *other = b;
    int order = compare_u64(one->time_ns, other->time_ns);
    return order != 0 ? order : compare_u64(one->offset, other->offset);
}

static struct reading naively_sorted(const GByteArray *log)
{
    struct reading reading = read_bytes(log->data, log->len, false);
    g_array_sort(reading.events, by_time_then_offset);
    return reading;
}

static void time_order_is_a_stable_sort(void **)
{
    for (uint32_t seed = 0; seed < 60; seed++) {
        size_t count = seed % 2 ? 300 : 20'000;
        g_autoptr(GByteArray) log = random_log(seed, count);
        struct reading expected = naively_sorted(log);
        struct reading sorted = read_bytes(log->data, log->len, true);
        assert_int_equal(expected.events->len, count);
        assert_true(sorted.health.complete);
        assert_same_events(&expected, &sorted);
        reading_free(&expected);
        reading_free(&sorted);
    }
}

static void the_threaded_stream_is_the_same_sort(void **)
{
    g_autoptr(GByteArray) log = random_log(1, 200'000);
    struct reading expected = naively_sorted(log);
    struct evl_error error = {};
    struct evl_source source;
    struct evl_scanner scanner;
    struct evl_index index;
    evl_source_open_memory(&source, (struct evl_bytes){log->data, log->len}, &error);
    evl_scanner_init(&scanner, &source);
    enum evl_status status = evl_index_init(&index, &scanner);
    while (status == EVL_OK)
        status = evl_index_extend(&index);
    assert_int_equal(status, EVL_END);

    struct evl_stream *stream = evl_stream_open(&index, evl_select_all(), true, &error);
    size_t count = 0;
    for (const struct evl_batch *batch; evl_stream_next(stream, &batch) == EVL_OK;) {
        for (const struct evl_event *event = batch->events; event < batch->events + batch->count;
             event++) {
            assert_int_equal(event->offset, seen_at(&expected, count++)->offset);
            assert_memory_equal(event->payload,
                                log->data + event->offset + evl_head_size(event->type),
                                event->size);
        }
    }
    assert_int_equal(count, expected.events->len);
    evl_stream_close(stream);
    evl_index_free(&index);
    evl_scanner_free(&scanner);
    evl_source_close(&source);
    reading_free(&expected);
}

static size_t count_whole_before(const struct reading *whole, const GByteArray *log, size_t size)
{
    size_t count = 0;
    for (; count < whole->events->len; count++) {
        const struct seen *event = seen_at(whole, count);
        bool has_length = event->wire_id == 16 || event->wire_id == 19 || event->wire_id == 29 ||
                          event->wire_id == 30 || event->wire_id == 44 || event->wire_id == 4000;
        if (event->offset + (has_length ? 12 : 10) + event->size > MIN(size, log->len))
            break;
    }
    return count;
}

static void check_every_cut(const GByteArray *log)
{
    struct reading whole = read_bytes(log->data, log->len, false);
    size_t header_size =
        (size_t)((uint8_t *)memmem(log->data, log->len, "datb", 4) - log->data) + 4;
    for (size_t size = 0; size < log->len; size++) {
        struct reading cut = read_bytes(log->data, size, false);
        assert_int_equal(cut.status, size < header_size ? EVL_ERROR_FORMAT : EVL_END);
        assert_starts_with(&whole, &cut);
        assert_int_equal(cut.events->len, count_whole_before(&whole, log, size));
        assert_false(cut.health.complete);
        assert_int_equal(cut.health.damaged_places, 0);
        reading_free(&cut);
    }
    reading_free(&whole);
}

static void a_cut_log_gives_a_prefix(void **)
{
    g_autoptr(GByteArray) real = read_fixture("awkward/throw-to.eventlog");
    g_autoptr(GByteArray) restarted = read_fixture("awkward/restarted.eventlog");
    check_every_cut(real);
    check_every_cut(restarted);
    for (uint32_t seed = 0; seed < 4; seed++) {
        g_autoptr(GByteArray) log = random_log(seed, 60);
        check_every_cut(log);
    }
}

static void check_pushing(const GByteArray *log, GRand *random, int largest_push, bool time_order)
{
    struct reading expected = read_bytes(log->data, log->len, time_order);
    struct evl_reader_options options = {.size = sizeof options, .time_order = time_order};
    evl_reader *reader = evl_reader_open_push(&options);
    struct reading pushed = reading_new();
    for (size_t done = 0; done < log->len;) {
        size_t size =
            min_u64((size_t)g_rand_int_range(random, 1, largest_push + 1), log->len - done);
        assert_int_equal(evl_reader_push(reader, log->data + done, size), EVL_OK);
        done += size;
        read_available(reader, &pushed);
        assert_int_equal(pushed.status, EVL_AGAIN);
    }
    assert_int_equal(evl_reader_push_end(reader), EVL_OK);
    read_available(reader, &pushed);
    assert_int_equal(pushed.status, EVL_END);
    assert_same_events(&expected, &pushed);
    assert_int_equal(pushed.health.problem_count, expected.health.problem_count);
    assert_int_equal(pushed.health.damaged_bytes, expected.health.damaged_bytes);
    evl_reader_close(reader);
    reading_free(&expected);
    reading_free(&pushed);
}

static void any_pushes_give_the_same_events(void **)
{
    static const char *const names[] = {"plain",       "two-streams", "restarted",
                                        "overwritten", "zero-padded", "cut-mid-event"};
    static const int largest_pushes[] = {1, 7, 100, 5000, 1'000'000};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (size_t size = 0; size < COUNT_OF(largest_pushes); size++) {
        for (size_t i = 0; i < COUNT_OF(names); i++) {
            g_autofree char *name = g_strdup_printf("awkward/%s.eventlog", names[i]);
            g_autoptr(GByteArray) log = read_fixture(name);
            g_autoptr(GByteArray) made = random_log(g_rand_int(random), 1500);
            check_pushing(log, random, largest_pushes[size], i % 2);
            check_pushing(made, random, largest_pushes[size], !(i % 2));
        }
    }
}

/* Every event that is read is one of the log's. The result is how many were lost. */
static size_t count_lost(const struct reading *whole, const struct reading *damaged)
{
    size_t next = 0;
    for (size_t i = 0; i < damaged->events->len; i++, next++) {
        while (next < whole->events->len &&
               seen_at(whole, next)->offset < seen_at(damaged, i)->offset)
            next++;
        assert_true(next < whole->events->len);
        assert_memory_equal(seen_at(whole, next), seen_at(damaged, i), sizeof(struct seen));
    }
    return whole->events->len - damaged->events->len;
}

static void overwriting_invents_nothing(void **)
{
    constexpr size_t damage_size = 512;
    static const uint8_t fillers[] = {0x00, 0xab, 0xff};
    g_autoptr(GByteArray) log = read_fixture("awkward/plain.eventlog");
    struct reading whole = read_bytes(log->data, log->len, false);
    for (size_t at = seen_at(&whole, 0)->offset; at + damage_size < log->len; at += 11) {
        g_autofree uint8_t *copy = g_memdup2(log->data, log->len);
        memset(copy + at, fillers[at % COUNT_OF(fillers)], damage_size);
        struct reading damaged = read_bytes(copy, log->len, false);
        assert_int_equal(damaged.status, EVL_END);
        assert_true(count_lost(&whole, &damaged) > 0);
        assert_true(damaged.health.damaged_places > 0);

        /* Only an event that may overlap the damage is given up before it. */
        size_t before = count_whole_before(&whole, log, at);
        assert_true(damaged.health.problems[0].events_before + 1 >= before);
        /* The last block, which is the global one, is found again. */
        if (at < log->len - (4 * damage_size))
            assert_int_equal(seen_at(&damaged, damaged.events->len - 1)->offset,
                             seen_at(&whole, whole.events->len - 1)->offset);
        reading_free(&damaged);
    }
    reading_free(&whole);
}

static void a_log_appended_to_a_cut_one_is_read_whole(void **)
{
    g_autoptr(GByteArray) log = read_fixture("awkward/throw-to.eventlog");
    struct reading whole = read_bytes(log->data, log->len, false);
    for (size_t size = seen_at(&whole, 0)->offset; size < log->len; size++) {
        g_autoptr(GByteArray) joined = g_byte_array_new();
        put_raw(joined, log->data, size);
        put_raw(joined, log->data, log->len);
        struct reading reading = read_bytes(joined->data, joined->len, false);
        assert_int_equal(reading.events->len,
                         count_whole_before(&whole, log, size) + whole.events->len);
        assert_int_equal(reading.health.streams, 2);
        assert_false(reading.health.complete);
        reading_free(&reading);
    }
    reading_free(&whole);
}

static void random_damage_is_survived(void **)
{
    g_autoptr(GByteArray) log = read_fixture("awkward/two-streams.eventlog");
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (int round = 0; round < 500; round++) {
        g_autoptr(GByteArray) copy = g_byte_array_new();
        put_raw(copy, log->data, log->len);
        for (int i = 0; i < 5; i++)
            copy->data[g_rand_int_range(random, 3000, (int)log->len)] = (uint8_t)g_rand_int(random);
        struct reading expected = naively_sorted(copy);
        struct reading sorted = read_bytes(copy->data, copy->len, true);
        assert_int_equal(sorted.status, EVL_END);
        assert_same_events(&expected, &sorted);
        reading_free(&expected);
        reading_free(&sorted);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(time_order_is_a_stable_sort),
        cmocka_unit_test(the_threaded_stream_is_the_same_sort),
        cmocka_unit_test(a_cut_log_gives_a_prefix),
        cmocka_unit_test(any_pushes_give_the_same_events),
        cmocka_unit_test(overwriting_invents_nothing),
        cmocka_unit_test(a_log_appended_to_a_cut_one_is_read_whole),
        cmocka_unit_test(random_damage_is_survived),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
