/* Noticing that a log's file has changed since it was indexed. */
#pragma once

#include "log/log.h"

struct file_watch;

/* The log has been read to its end, and outlives the result. */
[[nodiscard]] struct file_watch *file_watch_new(const struct log *log, const char *path);
void file_watch_free(struct file_watch *watch);

/*
 * What to tell the user, or null. It sets `is_unreadable` if the bytes that were indexed are gone.
 */
const char *file_watch_check(const struct file_watch *watch, bool *is_unreadable);
