/* The program's messages on stderr, and its exit codes. The library never uses these. */
#pragma once

enum exit_code : int {
    EXIT_DONE = 0,
    EXIT_FAILED = 1,
    EXIT_USAGE = 2,
    EXIT_DAMAGED = 3, /* results were printed, but damaged bytes had to be skipped */
};

/* A "\n" in the format starts an indented line. Control characters in arguments are escaped. */
[[gnu::format(printf, 1, 2)]] void print_warning(const char *format, ...);
[[gnu::format(printf, 1, 2)]] void print_error(const char *format, ...);
[[gnu::format(printf, 1, 2)]] void print_notice(const char *format, ...);
[[noreturn, gnu::format(printf, 1, 2)]] void fail(const char *format, ...);
[[noreturn, gnu::format(printf, 1, 2)]] void fail_usage(const char *format, ...);

/* Such as "evlog: warning: ...\n", made safe for a terminal. An error ends the program after it. */
typedef void message_taker(const char *text, bool is_error);

/* Give messages to `take` and not to stderr, while something else owns the terminal. Null undoes
 * it. */
void divert_messages(message_taker *take);

/* Make GLib's errors, and a limit on file size, end the program with a message and not a signal. */
void report_fatal_errors(void);

/* Show how far some work has come, if stderr is a terminal and it has taken over half a second. */
void show_progress(const char *doing, double share);
void hide_progress(void);
