#include "log/log.h"

#include "base/file.h"
#include "log/gaps.h"
#include "log/hp_file.h"
#include "log/problems.h"
#include "support/text.h"
#include "support/units.h"

#include <errno.h>
#include <unistd.h>

enum evl_status log_check(const struct log *log, enum evl_status status)
{
    if (status < 0)
        fail("%s: %s", log->name, log->error.text);
    return status;
}

struct log *log_open(const char *path)
{
    struct log *log = g_new0(struct log, 1);
    bool is_stdin = strcmp(path, "-") == 0;
    log->name = text_for_terminal(bytes_of(is_stdin ? "standard input" : path));
    if (is_stdin && isatty(STDIN_FILENO))
        fail_usage("standard input is a terminal\nName a file, or pipe a log in.");
    if (is_stdin)
        evl_source_open_fd(&log->source, STDIN_FILENO, &log->error);
    else
        evl_source_open_file(&log->source, path, &log->error);
    log_check(log, log->error.status);
    evl_scanner_init(&log->scanner, &log->source);
    return log;
}

static void show_reading(const struct log *log)
{
    if (!log->hides_progress && log->source.file_size > 0)
        show_progress("Reading",
                      share_of(evl_source_consumed(&log->source), log->source.file_size));
}

static bool holds_hp_file(struct log *log)
{
    uint8_t start[64];
    size_t size = evl_source_peek(&log->source, start, sizeof start);
    log_check(log, log->error.status);
    return is_hp_file((struct evl_bytes){start, size});
}

/* Put a temporary eventlog in the place of the source, which nothing has read yet. */
static void replace_hp_file(struct log *log)
{
    int fd = evl_temporary_file();
    if (fd < 0)
        fail("%s: cannot make a temporary file: %s\nSet TMPDIR to a folder with room.", log->name,
             strerror(errno));
    struct output out = output_to_fd(fd, "a temporary file (set TMPDIR to a folder with room)");
    convert_hp_file(&log->source, log->name, &out);
    output_close(&out);
    evl_source_close(&log->source);

    lseek(fd, 0, SEEK_SET);
    evl_source_open_fd(&log->source, fd, &log->error);
    log->source.owns_fd = true;
    log_check(log, log->error.status);
}

bool log_scan_in_halves(struct log *log, evl_scan_step *step, void *first, void *rest)
{
    enum evl_status status = log_check(log, step(&log->scanner, first));
    struct evl_split *split =
        status == EVL_OK ? evl_split_begin(&log->scanner, step, rest) : nullptr;
    bool has_rest = false;
    while (status != EVL_END && !has_rest) {
        show_reading(log);
        status = log_check(log, step(&log->scanner, first));
        has_rest = status == EVL_AGAIN && split && evl_split_join(split, &log->scanner);
    }
    evl_split_free(split);
    hide_progress();
    return has_rest;
}

static enum evl_status index_some(struct evl_scanner *scanner, void *result)
{
    struct evl_index *index = result;
    index->scanner = scanner;
    return evl_index_extend(index);
}

static struct log *sort(struct log *log)
{
    struct evl_index rest = {};
    log_check(log, evl_index_init(&log->index, &log->scanner));
    if (log_scan_in_halves(log, index_some, &log->index, &rest))
        log_check(log, evl_index_append(&log->index, &rest));
    evl_index_free(&rest);
    return log;
}

struct log *log_open_sorted(const char *path)
{
    return sort(log_open(path));
}

struct log *log_open_sorted_or_hp(const char *path)
{
    struct log *log = log_open(path);
    log->is_from_hp_file = holds_hp_file(log);
    if (log->is_from_hp_file)
        replace_hp_file(log);
    return sort(log);
}

enum exit_code log_close(struct log *log)
{
    hide_progress();
    /* Its conversion has warned already, in terms of lines. */
    if (!log->is_from_hp_file)
        warn_of_problems(log->name, &log->scanner.health);
    enum exit_code code = log->scanner.health.damaged_places > 0 ? EXIT_DAMAGED : EXIT_DONE;
    evl_index_free(&log->index);
    evl_scanner_free(&log->scanner);
    evl_source_close(&log->source);
    g_free(log->name);
    g_free(log);
    return code;
}

enum evl_status log_scan(struct log *log, struct evl_event *events, size_t room, size_t *count)
{
    uint64_t bytes_before = log->scanner.health.bytes;
    enum evl_status status = log_check(log, evl_scanner_next(&log->scanner, events, room, count));
    if (status == EVL_END)
        hide_progress();
    else if (log->scanner.health.bytes != bytes_before)
        show_reading(log);
    return status;
}

struct pass pass_begin(struct log *log, struct evl_selection selection)
{
    struct pass pass = {.log = log, .stream = evl_stream_open(&log->index, selection, &log->error)};
    if (!pass.stream)
        log_check(log, evl_fail_memory(&log->error));
    return pass;
}

struct pass pass_begin_with(struct log *log, enum evl_id id)
{
    struct evl_selection selection = {.to_ns = UINT64_MAX};
    evl_id_set_add(&selection.ids, id);
    return pass_begin(log, selection);
}

void pass_end(struct pass *pass)
{
    hide_progress();
    evl_stream_close(pass->stream);
}

const struct evl_batch *pass_next_batch(struct pass *pass)
{
    const struct log *log = pass->log;
    pass->next = 0;
    if (log_check(log, evl_stream_next(pass->stream, &pass->batch)) == EVL_END) {
        pass->batch = nullptr;
    } else if (!log->hides_progress) {
        uint64_t done_ns = pass->batch->events[0].time_ns - log->index.earliest_ns;
        show_progress("Working", share_of(done_ns, log->index.latest_ns - log->index.earliest_ns));
    }
    return pass->batch;
}

struct model *log_new_model(const struct log *log, struct range range)
{
    const struct evl_index *index = &log->index;
    struct log_outline outline = {
        .span = {index->earliest_ns, index->latest_ns},
        .ids = index->ids,
        .is_complete = !(log_gaps(log) & GAP_AT_END),
        .cap_latest_ns = index->cap_latest_ns,
        .cap_count = index->cap_count,
    };
    return model_new(&outline, range);
}

void log_run_model(struct log *log, struct model *model)
{
    if (log->index.has_overlapping_streams)
        print_warning("%s: it joins logs whose times overlap, so they are of different runs\n"
                      "The figures confuse their threads and caps. Read the logs one by one, or "
                      "join them with `evlog merge`.",
                      log->name);
    struct pass pass = pass_begin(log, evl_select_all());
    const struct evl_batch *batch = pass_next_batch(&pass);
    while (batch && model_feed(model, batch->events, batch->count))
        batch = pass_next_batch(&pass);
    pass_end(&pass);
    model_finish(model);
}
