/* How the library reports a failure: a status and one line, kept for the caller to print. */
#pragma once

#include <evlog/evlog.h>

struct evl_error {
    enum evl_status status;
    char text[320];
};

/* Record a failure, unless an earlier one is there already, and return the recorded status. */
[[gnu::format(printf, 3, 4)]] enum evl_status
evl_fail(struct evl_error *error, enum evl_status status, const char *format, ...);

/* The same for a system call that failed: `what`, then the text of errno. */
enum evl_status evl_fail_errno(struct evl_error *error, const char *what);

enum evl_status evl_fail_memory(struct evl_error *error);
