/* The public interface: sources, fields, unknown events and errors. */
#include "support/builder.h"
#include "support/reading.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <unistd.h>

static const struct evl_reader_options SORTED = {.size = sizeof SORTED, .time_order = true};

static size_t count_and_close(evl_reader *reader)
{
    struct reading reading = reading_new();
    read_available(reader, &reading);
    assert_int_equal(reading.status, EVL_END);
    assert_true(reading.health.complete);
    size_t count = reading.events->len;
    reading_free(&reading);
    evl_reader_close(reader);
    return count;
}

static void every_source_gives_the_events(void **)
{
    assert_int_equal(
        count_and_close(evl_reader_open_file(FIXTURES "/awkward/plain.eventlog.xz", &SORTED)),
        2575);
    g_autoptr(GByteArray) packed = read_fixture("awkward/plain.eventlog.zst");
    assert_int_equal(count_and_close(evl_reader_open_memory(packed->data, packed->len, &SORTED)),
                     2575);

    /* A descriptor is read from where it stands: here, at the second stream's header. */
    g_autoptr(GByteArray) two = read_fixture("awkward/two-streams.eventlog");
    const uint8_t *second = memmem(two->data + 1, two->len - 1, "hdrb", 4);
    int fd = open(FIXTURES "/awkward/two-streams.eventlog", O_RDONLY);
    g_assert(fd >= 0);
    lseek(fd, second - two->data, SEEK_SET);
    assert_int_equal(count_and_close(evl_reader_open_fd(fd, &SORTED)), 574);
    assert_int_equal(close(fd), 0);
}

static void fields_are_typed_and_named_and_extra_bytes_kept(void **)
{
    g_autoptr(GByteArray) log = g_byte_array_new();
    PUT_HEADER(log, {2, 6}, {4, 9}, {700, 2}, {44, VARIABLE});
    put_head(log, 2, 10);
    put_raw(log, "\0\0\0\7\0\5", 6);
    put_head(log, 4, 20);
    put_raw(log, "\0\0\0\7\0\3new", 9);
    put_head(log, 700, 30);
    put_raw(log, "??", 2);
    put_head(log, 44, 40);
    put_raw(log, "\0\2no", 4);
    put_end_marker(log);
    evl_reader *reader = evl_reader_open_memory(log->data, log->len, nullptr);
    struct evl_event event;
    struct evl_value value;

    assert_int_equal(evl_reader_next(reader, &event), EVL_OK);
    struct evl_stop_thread stop = evl_decode_stop_thread(&event);
    assert_true(stop.thread == 7 && stop.status == EVL_STOP_FINISHED && !stop.has_info);
    assert_false(evl_event_field(&event, "info", &value));
    assert_int_equal(event.cap, EVL_NO_CAP);

    assert_int_equal(evl_reader_next(reader, &event), EVL_OK);
    assert_true(evl_event_field(&event, "new_cap", &value) && value.number == 3);
    assert_bytes_equal(evl_event_extra(&event), "new");

    assert_int_equal(evl_reader_next(reader, &event), EVL_OK);
    assert_true(event.id == EVL_UNKNOWN && event.type->wire_id == 700);
    assert_bytes_equal(evl_event_extra(&event), "??");

    /* A label that is too short for its thread id. */
    assert_int_equal(evl_reader_next(reader, &event), EVL_OK);
    assert_true(event.id == EVL_UNKNOWN && event.type->wire_id == EVL_THREAD_LABEL);
    assert_int_equal(evl_reader_next(reader, &event), EVL_END);
    assert_int_equal(evl_reader_type(reader, 2)->wire_id, 700);
    assert_null(evl_reader_type(reader, 4));
    assert_ptr_equal(evl_schema_named("STOP_THREAD"), evl_schema_of(EVL_STOP_THREAD));
    evl_reader_close(reader);
}

static void a_pushed_block_is_given_at_once(void **)
{
    g_autoptr(GByteArray) log = g_byte_array_new();
    PUT_HEADER(log, {18, 14}, {169, VARIABLE});
    size_t block = begin_block(log, NO_CAP, 1, 9);
    put_head(log, 169, 5);
    put_integer(log, 8 + 12 + 1, 2); /* one too long: the byte that it promises never comes */
    put_raw(log, "addressXa\0b\0c\0d\0e\0f", 8 + 12);
    end_block(log, block);

    evl_reader *reader = evl_reader_open_push(nullptr);
    struct evl_event event;
    assert_int_equal(evl_reader_push(reader, log->data, log->len), EVL_OK);
    assert_int_equal(evl_reader_next(reader, &event), EVL_OK);
    assert_bytes_equal(evl_decode_ipe(&event).srcloc, "f");
    assert_int_equal(evl_reader_next(reader, &event), EVL_AGAIN);
    evl_reader_close(reader);
}

static void expect_error(evl_reader *reader, enum evl_status status, const char *words)
{
    struct reading reading = reading_new();
    read_available(reader, &reading);
    assert_int_equal(reading.status, status);
    read_available(reader, &reading);
    assert_int_equal(reading.status, status);
    assert_non_null(strstr(evl_reader_error(reader), words));
    reading_free(&reading);
    evl_reader_close(reader);
}

static void errors_are_explained_and_stay(void **)
{
    expect_error(evl_reader_open_file(FIXTURES "/absent", nullptr), EVL_ERROR_IO, "No such file");
    expect_error(evl_reader_open_memory("GIF89a", 6, nullptr), EVL_ERROR_FORMAT, "not an eventlog");
    struct {
        struct evl_reader_options known;
        uint64_t later;
    } options = {{.size = sizeof options}, 1};
    expect_error(evl_reader_open_push(&options.known), EVL_ERROR_USAGE, "later libevlog");
}

static void a_file_that_shrinks_is_an_error(void **)
{
    g_autoptr(GByteArray) log = random_log(3, 50'000);
    g_autofree char *path = nullptr;
    int fd = g_file_open_tmp(nullptr, &path, nullptr);
    assert_int_equal(write(fd, log->data, log->len), log->len);
    evl_reader *reader = evl_reader_open_file(path, nullptr);
    struct evl_event event;
    assert_int_equal(evl_reader_next(reader, &event), EVL_OK);
    assert_int_equal(ftruncate(fd, 0), 0);
    expect_error(reader, EVL_ERROR_IO, "shrank");
    close(fd);
    g_unlink(path);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_source_gives_the_events),
        cmocka_unit_test(fields_are_typed_and_named_and_extra_bytes_kept),
        cmocka_unit_test(a_pushed_block_is_given_at_once),
        cmocka_unit_test(errors_are_explained_and_stay),
        cmocka_unit_test(a_file_that_shrinks_is_an_error),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
