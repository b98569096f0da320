/* The writer, as a runtime uses it. What it writes is read back by the reader. */
#include "support/testing.h"

#include "schema/schema.h"

#include <evlog/writer.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <stdatomic.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SEED = 4, ROUNDS = 200, MESSAGES_FOR_SEVERAL_BLOCKS = 300'000 };

static char *path;
static GByteArray *sunk;
static GString *calls;
static atomic_int writes;
static bool refuses;

static void on_init(void)
{
    g_string_append(calls, "init ");
}

static bool on_write(void *data, size_t size)
{
    if (!refuses)
        g_byte_array_append(sunk, data, (guint)size);
    g_string_append(calls, "write ");
    writes++;
    return !refuses;
}

static void on_flush(void)
{
    g_string_append(calls, "flush ");
}

static void on_stop(void)
{
    g_string_append(calls, "stop");
}

static const struct evl_sink SINK = {on_init, on_write, on_flush, on_stop};

static int set_up(void **)
{
    close(g_file_open_tmp("evlog-XXXXXX", &path, nullptr));
    sunk = g_byte_array_new();
    calls = g_string_new("");
    writes = 0;
    refuses = false;
    return 0;
}

static int tear_down(void **)
{
    evl_trace_shutdown();
    g_unlink(path);
    g_free(path);
    g_byte_array_unref(sunk);
    g_string_free(calls, true);
    return 0;
}

static void start(const char *classes)
{
    struct evl_trace_options options = {.size = sizeof options, .classes = classes};
    assert_int_equal(evl_trace_start_sink(&SINK, &options), EVL_OK);
}

static evl_reader *read_sunk(void)
{
    return evl_reader_open_memory(sunk->data, sunk->len, nullptr);
}

/* Such as "cap_create 0; user_msg hi; ". The log must be complete. This closes the reader. */
static char *describe(evl_reader *reader)
{
    GString *text = g_string_new("");
    struct evl_event event;
    while (evl_reader_next(reader, &event) == EVL_OK) {
        const struct evl_schema *schema = evl_schema_of(event.id);
        struct evl_value values[EVL_MAX_FIELDS];
        size_t count = evl_event_values(&event, values);
        g_string_append(text, schema->name);
        for (size_t i = 0; i < count; i++) {
            g_string_append_c(text, ' ');
            if (evl_field_is_bytes(schema->fields[i].type))
                g_string_append_len(text, (const char *)values[i].bytes.data,
                                    (gssize)values[i].bytes.size);
            else
                g_string_append_printf(text, "%" G_GUINT64_FORMAT, values[i].number);
        }
        g_string_append(text, "; ");
    }
    assert_true(evl_reader_health(reader)->complete);
    evl_reader_close(reader);
    for (size_t i = 0; i < text->len; i++)
        text->str[i] = text->str[i] ? text->str[i] : '|';
    return g_string_free(text, false);
}

static void assert_log(evl_reader *reader, const char *pattern)
{
    g_autofree char *text = describe(reader);
    if (!g_pattern_match_simple(pattern, text))
        fail_msg("the log is\n%s\nand should match\n%s", text, pattern);
}

static uint64_t count_of(evl_reader *reader, enum evl_id id)
{
    uint64_t count = 0;
    struct evl_event event;
    while (evl_reader_next(reader, &event) == EVL_OK)
        count += event.id == id;
    assert_true(evl_reader_health(reader)->complete);
    evl_reader_close(reader);
    return count;
}

static void post_messages(size_t count)
{
    for (size_t i = 0; i < count; i++)
        EVL_POST(user_msg, 0, evl_text("sixteen bytes..."));
}

/* The source of random events, and a record of them. */
static struct {
    GRand *random;
    GStringChunk *texts;
    GArray *posted; /* of struct posted */
} generator;

struct posted {
    enum evl_id id;
    struct evl_value values[EVL_MAX_FIELDS];
};

static struct evl_value random_value(enum evl_field_type type)
{
    GRand *random = generator.random;
    if (!evl_field_is_bytes(type)) {
        uint64_t number = ((uint64_t)g_rand_int(random) << 32) | g_rand_int(random);
        size_t width = type == EVL_FIELD_BLOCK_SIZE ? sizeof(uint16_t) : evl_least_size(type);
        return (struct evl_value){.number = number >> (64 - (8 * width))};
    }
    char bytes[40];
    size_t size = sizeof(uint32_t) * (size_t)g_rand_int_range(random, 0, sizeof bytes / 4);
    for (size_t i = 0; i < size; i++)
        bytes[i] = (char)g_rand_int_range(random, type == EVL_FIELD_CSTR, 256);
    const char *kept = g_string_chunk_insert_len(generator.texts, bytes, (gssize)size);
    return (struct evl_value){.bytes = evl_data(kept, size)};
}

static struct posted *random_event(enum evl_id id)
{
    struct posted event = {.id = id};
    const struct evl_schema *schema = evl_schema_of(id);
    for (size_t i = 0; i < evl_schema_current_fields(schema); i++)
        event.values[i] = random_value(schema->fields[i].type);
    g_array_append_val(generator.posted, event);
    return &g_array_index(generator.posted, struct posted, generator.posted->len - 1);
}

static struct evl_value field_of(const struct posted *event, const char *name)
{
    return event->values[evl_schema_field_index(evl_schema_of(event->id), bytes_of(name))];
}

/* Call each typed function once. The flush makes file order the order of posting. */
/* NOLINTNEXTLINE(readability-function-size): it is one line for each event */
static void post_one_of_each(void)
{
    /* clang-format off */
#define EVL_FIELD(TYPE, field)                                                                     \
    , (EVL_TYPE_##TYPE)_Generic((EVL_TYPE_##TYPE){}, struct evl_bytes: field_of(event, #field).bytes, \
                                default: field_of(event, #field).number)
#define EVL_RETIRED(TYPE, field)
#define POST(id, call)                                                                             \
    {                                                                                              \
        [[maybe_unused]] const struct posted *event = random_event(id);                            \
        call;                                                                                      \
        evl_trace_flush();                                                                         \
    }
#define POST_CAP(id, function, ...) POST(id, function(0 __VA_ARGS__))
#define POST_GLOBAL(id, function, ...) POST(id, function(EVL_WITHOUT_FIRST(__VA_ARGS__)))
#define POST_HEADER(...)
#define POST_OTHER(...)
#define EVL_EVENT(id, CONSTANT, name, CLASS, HOME, description, text, ...)                         \
    POST_##HOME(EVL_##CONSTANT, evl_post_##name, __VA_ARGS__)
#include <evlog/events.def>
    /* clang-format on */
}

static void assert_is_event(const struct evl_event *event, const struct posted *posted)
{
    const struct evl_schema *schema = evl_schema_of(posted->id);
    struct evl_value values[EVL_MAX_FIELDS];
    assert_int_equal(event->id, posted->id);
    assert_int_equal(event->cap, schema->home == EVL_HOME_CAP ? 0 : EVL_NO_CAP);
    assert_int_equal(evl_event_values(event, values), evl_schema_current_fields(schema));
    assert_int_equal(evl_event_extra(event).size, 0);
    for (size_t i = 0; i < evl_schema_current_fields(schema); i++) {
        assert_int_equal(values[i].number, posted->values[i].number);
        assert_true(bytes_equal(values[i].bytes, posted->values[i].bytes));
    }
}

static void random_events_of_every_type_come_back(void **)
{
    generator.random = g_rand_new_with_seed(SEED);
    generator.texts = g_string_chunk_new(KIB);
    generator.posted = g_array_new(false, false, sizeof(struct posted));
    start("a");
    evl_cap_add(0);
    evl_trace_flush();
    for (int round = 0; round < ROUNDS; round++)
        post_one_of_each();
    assert_int_equal(evl_trace_stop(), EVL_OK);

    evl_reader *reader = read_sunk();
    struct evl_event event;
    assert_int_equal(evl_reader_next(reader, &event), EVL_OK);
    assert_int_equal(event.id, EVL_CAP_CREATE);
    for (guint i = 0; i < generator.posted->len; i++) {
        assert_int_equal(evl_reader_next(reader, &event), EVL_OK);
        assert_is_event(&event, &g_array_index(generator.posted, struct posted, i));
    }
    assert_int_equal(evl_reader_next(reader, &event), EVL_END);
    evl_reader_close(reader);
    g_array_unref(generator.posted);
    g_string_chunk_free(generator.texts);
    g_rand_free(generator.random);
}

static void awkward_fields_keep_the_log_sound(void **)
{
    uint32_t ids[EVL_MAX_STACK_DEPTH + 5] = {7};
    uint32_t room[COUNT_OF(ids)];
    start(nullptr);
    EVL_POST(heap_prof_sample_string, 0, 1, evl_data("a\0b", 3));
    EVL_POST(prof_sample_cost_centre, 0, 1, evl_stack(room, ids, COUNT_OF(ids)));
    assert_int_equal(evl_trace_stop(), EVL_OK);

    evl_reader *reader = read_sunk();
    struct evl_event event;
    assert_int_equal(evl_reader_next(reader, &event), EVL_OK);
    assert_bytes_equal(evl_decode_heap_prof_sample_string(&event).label, "a");
    assert_int_equal(evl_reader_next(reader, &event), EVL_OK);
    struct evl_bytes stack = evl_decode_prof_sample_cost_centre(&event).stack;
    assert_int_equal(evl_stack_depth(stack), EVL_MAX_STACK_DEPTH);
    assert_int_equal(evl_stack_at(stack, 0), 7);
    evl_reader_close(reader);
}

static void letters_choose_the_classes(void **)
{
    static const struct {
        const char *letters, *log;
    } cases[] = {
        {nullptr, "run_thread 1; gc_start; user_marker m; cap_create 0; "},
        {"f-g", "run_thread 1; spark_run; user_marker m; cap_create 0; "},
        {"-au", "user_marker m; cap_create 0; "},
        {"-aT", "cap_create 0; ticky_counter_begin_sample; "},
    };
    evl_cap_add(0);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        g_byte_array_set_size(sunk, 0);
        start(cases[i].letters);
        evl_post_run_thread(0, 1);
        evl_post_gc_start(0);
        evl_post_spark_run(0);
        evl_post_user_marker(0, evl_text("m"));
        evl_post_ticky_counter_begin_sample();
        evl_trace_stop();
        assert_log(read_sunk(), cases[i].log);
    }
}

static uint32_t count_call(uint32_t *count)
{
    return ++*count;
}

static void a_class_that_is_off_evaluates_nothing(void **)
{
    uint32_t evaluations = 0;
    EVL_POST(run_thread, 0, count_call(&evaluations));
    start("-s");
    evl_cap_add(0);
    EVL_POST(run_thread, 0, count_call(&evaluations));
    assert_int_equal(evaluations, 0);
    EVL_POST(heap_size, 0, count_call(&evaluations), 1);
    assert_int_equal(evaluations, 1);
}

static void caps_and_capsets_are_set_up_and_undone(void **)
{
    start("-a");
    evl_cap_add(0);
    evl_trace_announce(&(struct evl_process){"rt", (char *[]){"prog", "x", nullptr}});
    evl_cap_add(1);
    evl_cap_disable(1);
    evl_cap_enable(1);
    evl_capset_create(5, EVL_CAPSET_CUSTOM);
    evl_capset_assign_cap(5, 1);
    evl_capset_remove_cap(5, 1);
    evl_capset_assign_cap(5, 0);
    evl_capset_delete(5);
    assert_int_equal(evl_trace_shutdown(), EVL_OK);
    g_autofree char *expected = g_strdup_printf(
        "cap_create 0; capset_create 0 2; capset_assign_cap 0 0; capset_create 1 3; "
        "capset_assign_cap 1 0; wall_clock_time 1 *; osprocess_pid 0 %d; osprocess_ppid 0 %d; "
        "rts_identifier 0 rt; program_args 0 prog|x|; "
        "cap_create 1; capset_assign_cap 0 1; capset_assign_cap 1 1; cap_disable 1; cap_enable 1; "
        "capset_create 5 1; capset_assign_cap 5 1; capset_remove_cap 5 1; capset_assign_cap 5 0; "
        "capset_remove_cap 5 0; capset_delete 5; "
        "capset_remove_cap 0 0; capset_remove_cap 1 0; cap_delete 0; "
        "capset_remove_cap 0 1; capset_remove_cap 1 1; cap_delete 1; "
        "capset_delete 0; capset_delete 1; ",
        getpid(), getppid());
    assert_log(read_sunk(), expected);
}

static void the_environment_keeps_the_strings_that_fit(void **)
{
    g_autofree char *huge = g_strnfill(EVL_MAX_PAYLOAD_SIZE, 'x');
    start(nullptr);
    evl_trace_announce(&(struct evl_process){.environment = (char *[]){"A=1", huge, nullptr}});
    assert_int_equal(evl_trace_stop(), EVL_OK);
    assert_log(read_sunk(), "*; program_env 0 A=1|; ");
}

static void misuse_is_refused(void **)
{
    struct evl_trace_options options = {.size = sizeof options, .classes = "sx"};
    assert_int_equal(evl_trace_start_sink(&SINK, &options), EVL_ERROR_USAGE);
    assert_non_null(strstr(evl_trace_error(), "'x'"));
    assert_int_equal(evl_trace_start_sink(&(struct evl_sink){}, nullptr), EVL_ERROR_USAGE);
    assert_int_equal(evl_trace_start_file("/dev/full", nullptr), EVL_ERROR_IO);
    assert_non_null(strstr(evl_trace_error(), "/dev/full: No space"));
    start(nullptr);
    assert_int_equal(evl_trace_start_file(path, nullptr), EVL_ERROR_USAGE);
    assert_int_equal(evl_cap_add(0), EVL_OK);
    assert_int_equal(evl_cap_add(0), EVL_ERROR_USAGE);
    assert_int_equal(evl_cap_add(EVL_NO_CAP), EVL_ERROR_USAGE);
    assert_int_equal(evl_cap_disable(1), EVL_ERROR_USAGE);
    assert_int_equal(evl_capset_assign_cap(9, 0), EVL_ERROR_USAGE);
}

static void callbacks_come_in_ghcs_order(void **)
{
    start(nullptr);
    evl_cap_add(0);
    post_messages(1);
    evl_trace_flush();
    evl_trace_stop();
    assert_string_equal(calls->str, "init write write write flush write flush stop");
}

static void oversized_and_misplaced_events_are_counted(void **)
{
    g_autofree char *text = g_strnfill(EVL_MAX_PAYLOAD_SIZE + 1, 'x');
    start(nullptr);
    evl_cap_add(0);
    EVL_POST(user_msg, 0, evl_data(text, EVL_MAX_PAYLOAD_SIZE));
    EVL_POST(user_msg, 0, evl_text(text));
    EVL_POST(thread_label, 0, 1, evl_data(text, EVL_MAX_PAYLOAD_SIZE));
    EVL_POST(user_binary_msg, 0, evl_data(text, SIZE_MAX / 2));
    EVL_POST(user_msg, 3, evl_text("no such cap"));
    evl_post_values(0, EVL_BLOCK_MARKER, nullptr);
    assert_int_equal(evl_trace_stop(), EVL_ERROR_LOSS);
    assert_int_equal(evl_trace_lost(EVL_LOSS_OVERSIZED), 3);
    assert_int_equal(evl_trace_lost(EVL_LOSS_MISPLACED), 2);
    assert_int_equal(count_of(read_sunk(), EVL_USER_MSG), 1);
}

static void a_refused_block_is_counted_and_the_log_goes_on(void **)
{
    start(nullptr);
    evl_cap_add(0);
    evl_trace_flush();
    refuses = true;
    post_messages(5);
    EVL_POST(gc_start, 0);
    assert_int_equal(evl_trace_flush(), EVL_ERROR_LOSS);
    refuses = false;
    post_messages(2);
    evl_trace_stop();
    assert_int_equal(evl_trace_lost(EVL_LOSS_UNWRITTEN), 6);
    assert_int_equal(count_of(read_sunk(), EVL_USER_MSG), 2);
}

/* A limit on file size fails in mid-block, as a full disk does, and raises SIGXFSZ besides. */
static void a_full_disk_leaves_whole_blocks(void **)
{
    struct rlimit before;
    getrlimit(RLIMIT_FSIZE, &before);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){3 * MIB, before.rlim_max});
    evl_trace_start_file(path, nullptr);
    evl_cap_add(0);
    post_messages(MESSAGES_FOR_SEVERAL_BLOCKS);
    enum evl_status status = evl_trace_stop();
    setrlimit(RLIMIT_FSIZE, &before);

    assert_int_equal(status, EVL_ERROR_LOSS);
    uint64_t kept = count_of(evl_reader_open_file(path, nullptr), EVL_USER_MSG);
    assert_in_range(kept, 1, MESSAGES_FOR_SEVERAL_BLOCKS - 1);
    assert_int_equal(kept + evl_trace_lost(EVL_LOSS_UNWRITTEN), MESSAGES_FOR_SEVERAL_BLOCKS);
}

static void a_closed_pipe_does_not_kill_the_host(void **)
{
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    assert_int_equal(evl_trace_start_fd(ends[1], nullptr), EVL_OK);
    close(ends[0]);
    evl_cap_add(0);
    post_messages(3);
    assert_int_equal(evl_trace_stop(), EVL_ERROR_LOSS);
    assert_int_equal(evl_trace_lost(EVL_LOSS_UNWRITTEN), 4);
    assert_int_equal(close(ends[1]), 0);
}

static void a_restarted_log_stands_alone(void **)
{
    evl_trace_start_file(path, nullptr);
    evl_trace_announce(&(struct evl_process){.runtime = "rt"});
    evl_cap_add(0);
    evl_cap_disable(0);
    evl_trace_stop();
    EVL_POST(user_msg, 0, evl_text("between"));
    start(nullptr);
    EVL_POST(user_msg, 0, evl_text("after"));
    evl_trace_stop();
    assert_log(read_sunk(),
               "user_msg after; capset_create 0 2; capset_create 1 3; cap_create 0; "
               "capset_assign_cap 0 0; capset_assign_cap 1 0; cap_disable 0; wall_clock_time *; "
               "rts_identifier 0 rt; ");
}

static void buffers_are_flushed_periodically(void **)
{
    constexpr int64_t patience_us = 10'000'000;
    struct evl_trace_options options = {.size = sizeof options, .flush_interval_ns = NS_PER_MS};
    evl_trace_start_sink(&SINK, &options);
    EVL_POST(log_msg, evl_text("soon"));
    int64_t deadline_us = g_get_monotonic_time() + patience_us;
    while (writes < 2 && g_get_monotonic_time() < deadline_us)
        g_usleep(1000);
    assert_int_equal(writes, 2);
}

[[noreturn]] static void be_the_child(const char *own_path)
{
    EVL_POST(user_msg, 0, evl_text("nowhere"));
    evl_trace_start_file(own_path, nullptr);
    EVL_POST(user_msg, 0, evl_text("child"));
    _exit(evl_trace_shutdown() != EVL_OK);
}

static void a_forked_child_has_a_log_of_its_own(void **)
{
    g_autofree char *child_path = g_strconcat(path, ".child", nullptr);
    struct evl_trace_options options = {.size = sizeof options, .flush_interval_ns = NS_PER_MS};
    evl_trace_start_file(path, &options);
    evl_trace_announce(nullptr);
    evl_cap_add(0);
    EVL_POST(user_msg, 0, evl_text("before"));
    pid_t child = fork();
    if (child == 0)
        be_the_child(child_path);
    int status;
    waitpid(child, &status, 0);
    assert_int_equal(status, 0);
    EVL_POST(user_msg, 0, evl_text("after"));
    assert_int_equal(evl_trace_shutdown(), EVL_OK);

    assert_log(evl_reader_open_file(path, nullptr), "*user_msg before; *user_msg after; *");
    assert_int_equal(count_of(evl_reader_open_file(path, nullptr), EVL_USER_MSG), 2);
    g_autofree char *expected = g_strdup_printf("user_msg child; *osprocess_pid 0 %d; *", child);
    assert_log(evl_reader_open_file(child_path, nullptr), expected);
    g_unlink(child_path);
}

/* Each event holds the reading before it, and so the next event holds the reading after it. */
static void times_keep_to_the_monotonic_clock(void **)
{
    constexpr uint64_t tolerance_ns = 50 * NS_PER_US;
    start(nullptr);
    evl_cap_add(0);
    for (uint64_t end_ns = evl_trace_now() + (30 * NS_PER_MS); evl_trace_now() < end_ns;)
        EVL_POST(heap_allocated, 0, 0, evl_trace_now());
    evl_trace_stop();

    evl_reader *reader = read_sunk();
    struct evl_event event;
    uint64_t previous_ns = 0;
    while (evl_reader_next(reader, &event) == EVL_OK) {
        if (event.id != EVL_HEAP_ALLOCATED)
            continue;
        uint64_t reading_ns = evl_decode_heap_allocated(&event).bytes;
        assert_true(event.time_ns >= previous_ns);
        assert_true(event.time_ns + tolerance_ns >= reading_ns);
        assert_true(previous_ns <= reading_ns + tolerance_ns);
        previous_ns = event.time_ns;
    }
    assert_true(previous_ns > 0);
    evl_reader_close(reader);
}

int main(void)
{
#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)
    const struct CMUnitTest tests[] = {
        TEST(random_events_of_every_type_come_back),
        TEST(awkward_fields_keep_the_log_sound),
        TEST(letters_choose_the_classes),
        TEST(a_class_that_is_off_evaluates_nothing),
        TEST(caps_and_capsets_are_set_up_and_undone),
        TEST(the_environment_keeps_the_strings_that_fit),
        TEST(misuse_is_refused),
        TEST(callbacks_come_in_ghcs_order),
        TEST(oversized_and_misplaced_events_are_counted),
        TEST(a_refused_block_is_counted_and_the_log_goes_on),
        TEST(a_full_disk_leaves_whole_blocks),
        TEST(a_closed_pipe_does_not_kill_the_host),
        TEST(a_restarted_log_stands_alone),
        TEST(buffers_are_flushed_periodically),
        TEST(a_forked_child_has_a_log_of_its_own),
        TEST(times_keep_to_the_monotonic_clock),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
