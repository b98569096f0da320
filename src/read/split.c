#include "read/split.h"

#include <pthread.h>

static constexpr uint64_t SMALLEST_FILE = 4 * MIB;

struct evl_split {
    struct evl_error error;
    struct evl_source source;
    struct evl_scanner scanner;
    evl_scan_step *step;
    void *rest;
    enum evl_status status;
    pthread_t thread;
    bool is_running;
};

static void *scan_the_rest(void *argument)
{
    struct evl_split *split = argument;
    while (split->status == EVL_OK && split->scanner.health.problem_count == 1)
        split->status = split->step(&split->scanner, split->rest);
    return nullptr;
}

struct evl_split *evl_split_begin(struct evl_scanner *scanner, evl_scan_step *step, void *rest)
{
    const struct evl_source *source = scanner->source;
    if (source->kind != EVL_SOURCE_FILE || source->file_size < source->position + SMALLEST_FILE ||
        scanner->header_count != 1)
        return nullptr;
    struct evl_split *split = calloc(1, sizeof *split);
    if (!split)
        return nullptr;

    *split = (struct evl_split){.source = *source, .step = step, .rest = rest};
    split->source.error = &split->error;
    split->source.position += (source->file_size - source->position) / 2;
    evl_scanner_init_inside(&split->scanner, &split->source, scanner->headers[0]);
    split->status = step(&split->scanner, rest);

    /* The search for the first block is that scanner's one problem. */
    const struct evl_problem *search = &split->scanner.health.problems[0];
    uint64_t first_block = search->offset + search->skipped_bytes;
    split->is_running = split->status >= 0 && split->scanner.health.problem_count == 1 &&
                        pthread_create(&split->thread, nullptr, scan_the_rest, split) == 0;
    if (split->is_running)
        scanner->pause_offset = first_block;
    return split;
}

static void wait_for(struct evl_split *split)
{
    if (split->is_running)
        pthread_join(split->thread, nullptr);
    split->is_running = false;
}

bool evl_split_join(struct evl_split *split, struct evl_scanner *scanner)
{
    const struct evl_health *rest = &split->scanner.health;
    wait_for(split);
    scanner->pause_offset = 0;
    if (split->status != EVL_END || rest->problem_count != 1 || rest->streams != 0 ||
        scanner->place.frame.header != scanner->headers[0])
        return false;
    evl_scanner_skip_to_end(scanner, &split->scanner);
    return true;
}

void evl_split_free(struct evl_split *split)
{
    if (!split)
        return;
    wait_for(split);
    evl_scanner_free(&split->scanner);
    free(split);
}
