#include "edit/rescan.h"

#include "support/units.h"

static constexpr size_t PIECE_SIZE = 64 * KIB;

struct log *log_open_to_rescan(const char *path)
{
    struct log *log = log_open(path);
    log_check(log, evl_source_keep(&log->source));
    return log;
}

struct rescan *rescan_new(struct log *log)
{
    struct rescan *rescan = g_new0(struct rescan, 1);
    rescan->log = log;
    evl_source_open_push(&rescan->source, &log->error);
    evl_scanner_init(&rescan->scanner, &rescan->source);
    return rescan;
}

void rescan_free(struct rescan *rescan)
{
    hide_progress();
    evl_scanner_free(&rescan->scanner);
    evl_source_close(&rescan->source);
    g_free(rescan);
}

/* It stops where the first reading did, even if the file has grown since. */
static void push_piece(struct rescan *rescan)
{
    struct log *log = rescan->log;
    uint8_t piece[PIECE_SIZE];
    size_t size = min_u64(sizeof piece, log->source.position - rescan->bytes_read);
    log_check(log,
              evl_source_read_again(&log->source, piece, size, rescan->bytes_read, &log->error));
    log_check(log, evl_source_push(&rescan->source, (struct evl_bytes){piece, size}));
    rescan->bytes_read += size;
    rescan->source.push_ended = rescan->bytes_read == log->source.position;
    show_progress("Writing", share_of(rescan->bytes_read, log->source.position));
}

bool rescan_refill(struct rescan *rescan)
{
    rescan->next = 0;
    for (;;) {
        enum evl_status status =
            evl_scanner_next(&rescan->scanner, rescan->events, RESCAN_BATCH_SIZE, &rescan->count);
        if (log_check(rescan->log, status) == EVL_OK)
            return true;
        rescan->count = 0;
        if (status == EVL_END)
            return false;
        push_piece(rescan);
    }
}
