/*
 * Reading a log a second time, in file order. The editing commands copy in that order because it
 * decides between events of equal time, and a sort would put a stop before its run.
 */
#pragma once

#include "log/log.h"

enum { RESCAN_BATCH_SIZE = 256 };

struct rescan {
    struct log *log;
    struct evl_source source;
    struct evl_scanner scanner;
    uint64_t bytes_read;
    struct evl_event events[RESCAN_BATCH_SIZE];
    size_t count, next;
};

/* Open a log for log_scan(), after which it can be read again even if it is a pipe. */
[[nodiscard]] struct log *log_open_to_rescan(const char *path);

/* The log is a sorted one, or one from log_open_to_rescan() that has been scanned to its end. */
[[nodiscard]] struct rescan *rescan_new(struct log *log);
void rescan_free(struct rescan *rescan);

bool rescan_refill(struct rescan *rescan);

/* Null at the end. An event lasts until the next call. */
static inline const struct evl_event *rescan_next(struct rescan *rescan)
{
    if (UNLIKELY(rescan->next == rescan->count) && !rescan_refill(rescan))
        return nullptr;
    return &rescan->events[rescan->next++];
}
