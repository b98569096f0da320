#include "log/log.h"

#include "log/gaps.h"
#include "log/hp_file.h"
#include "log/problems.h"
#include "support/limits.h"
#include "support/text.h"
#include "support/units.h"

#include <unistd.h>

const char MIXED_RUNS_WARNING[] =
    "it joins logs whose times overlap, so they are of different runs\n"
    "The figures confuse their threads and caps. Read the logs one by one, or join them with "
    "`evlog merge`.";

enum evl_status log_check(const struct log *log, enum evl_status status)
{
    if (status < 0)
        fail("%s: %s", log->name, log->error.text);
    return status;
}

static struct log *log_new(const char *name)
{
    struct log *log = g_atomic_rc_box_new0(struct log);
    log->name = text_for_terminal(bytes_of(name));
    note_log(log->name);
    evl_scanner_init(&log->scanner, &log->source);
    return log;
}

struct log *log_open(const char *path)
{
    bool is_stdin = strcmp(path, "-") == 0;
    if (is_stdin && isatty(STDIN_FILENO))
        fail_usage("standard input is a terminal\nName a file, or pipe a log in.");
    struct log *log = log_new(is_stdin ? "standard input" : path);
    if (is_stdin)
        evl_source_open_fd(&log->source, STDIN_FILENO, &log->error);
    else
        evl_source_open_file(&log->source, path, &log->error);
    log_check(log, log->error.status);
    return log;
}

struct log *log_open_memory(const char *name, struct evl_bytes bytes)
{
    struct log *log = log_new(name);
    evl_source_open_memory(&log->source, bytes, &log->error);
    log_check(log, log->error.status);
    return log;
}

struct log *log_open_pushed(const char *name)
{
    struct log *log = log_new(name);
    evl_source_open_push(&log->source, &log->error);
    log_check(log, evl_index_init(&log->index, &log->scanner));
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

void log_take_hp_file(struct log *log)
{
    log->is_from_hp_file = holds_hp_file(log);
    if (!log->is_from_hp_file)
        return;
    struct output out = output_to_temporary_file();
    int fd = out.fd;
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

struct indexing {
    struct evl_index *index;
    void (*on_progress)(void *state);
    void *state;
};

static enum evl_status index_some(struct evl_scanner *scanner, void *result)
{
    const struct indexing *indexing = result;
    indexing->index->scanner = scanner;
    enum evl_status status = evl_index_extend(indexing->index);
    if (status == EVL_OK && indexing->on_progress)
        indexing->on_progress(indexing->state);
    return status;
}

void log_sort(struct log *log, void (*on_progress)(void *state), void *state)
{
    struct evl_index rest = {};
    log_check(log, evl_index_init(&log->index, &log->scanner));
    if (log_scan_in_halves(log, index_some, &(struct indexing){&log->index, on_progress, state},
                           &(struct indexing){&rest}))
        log_check(log, evl_index_append(&log->index, &rest));
    evl_index_free(&rest);
}

struct log *log_open_sorted(const char *path)
{
    struct log *log = log_open(path);
    log_sort(log, nullptr, nullptr);
    return log;
}

struct log *log_open_sorted_or_hp(const char *path)
{
    struct log *log = log_open(path);
    log_take_hp_file(log);
    log_sort(log, nullptr, nullptr);
    return log;
}

static void log_clear(void *item)
{
    struct log *log = item;
    evl_index_free(&log->index);
    evl_scanner_free(&log->scanner);
    evl_source_close(&log->source);
    g_free(log->name);
}

struct log *log_snapshot(struct log *log)
{
    struct log *snapshot = g_memdup2(log, sizeof *log);
    snapshot->origin = g_atomic_rc_box_acquire(log);
    snapshot->hides_progress = true;
    snapshot->error = (struct evl_error){};
    log_check(log, evl_index_copy(&snapshot->index, &log->index));
    return snapshot;
}

void log_snapshot_free(struct log *snapshot)
{
    evl_index_free(&snapshot->index);
    g_atomic_rc_box_release_full(snapshot->origin, log_clear);
    g_free(snapshot);
}

enum exit_code log_close(struct log *log)
{
    hide_progress();
    /* Its conversion has warned already, in terms of lines. */
    if (!log->is_from_hp_file)
        warn_of_problems(log->name, &log->scanner.health);
    enum exit_code code = log->scanner.health.damaged_places > 0 ? EXIT_DAMAGED : EXIT_DONE;
    g_atomic_rc_box_release_full(log, log_clear);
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
    note_log(log->name);
    struct pass pass = {
        .log = log,
        .stream = evl_stream_open(&log->index, selection, !log->reads_little, &log->error)};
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
    if (!pass->log->hides_progress)
        hide_progress();
    evl_stream_close(pass->stream);
}

static enum evl_status next_batch(struct pass *pass)
{
    struct supervisor supervisor = pass->log->supervisor;
    if (supervisor_says_stop(supervisor))
        return EVL_END;
    enum evl_status status = evl_stream_next(pass->stream, &pass->batch);
    return supervisor.wants_to_stop ? status : log_check(pass->log, status);
}

const struct evl_batch *pass_next_batch(struct pass *pass)
{
    const struct log *log = pass->log;
    pass->next = 0;
    if (next_batch(pass) != EVL_OK) {
        pass->batch = nullptr;
        return nullptr;
    }
    note_time(pass->batch->events[0].time_ns);
    if (!log->hides_progress) {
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

void log_run_model_from(struct log *log, struct model *model, const struct checkpoint *checkpoint)
{
    struct evl_selection selection = evl_select_all();
    if (checkpoint) {
        model_resume(model, checkpoint);
        selection.from_ns = checkpoint->time_ns;
    }
    struct pass pass = pass_begin(log, selection);
    const struct evl_batch *batch = pass_next_batch(&pass);
    while (batch && model_feed(model, batch->events, batch->count))
        batch = pass_next_batch(&pass);
    pass_end(&pass);
    model_finish(model);
}

void log_warn_of_mixed_runs(struct log *log)
{
    /* The viewer's page has a warning of its own. */
    if (!log->has_told_of_mixed_runs && !log->origin && (log_gaps(log) & GAP_MIXED_RUNS))
        print_warning("%s: %s", log->name, MIXED_RUNS_WARNING);
    log->has_told_of_mixed_runs = true;
}

void log_run_model(struct log *log, struct model *model)
{
    log_warn_of_mixed_runs(log);
    log_run_model_from(log, model, nullptr);
}
