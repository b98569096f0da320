#include "support/message.h"

#include "support/limits.h"
#include "support/text.h"

#include <signal.h>
#include <stdio.h>
#include <unistd.h>

static constexpr int64_t PROGRESS_DELAY_US = 500'000;
static constexpr int64_t PROGRESS_PERIOD_US = 100'000;

static struct {
    int64_t next_update_us;
    bool is_shown;
} progress;

void show_progress(const char *doing, double share)
{
    int64_t now_us = g_get_monotonic_time();
    if (progress.next_update_us == 0)
        progress.next_update_us = isatty(STDERR_FILENO) ? now_us + PROGRESS_DELAY_US : INT64_MAX;
    if (now_us < progress.next_update_us)
        return;
    progress.next_update_us = now_us + PROGRESS_PERIOD_US;
    progress.is_shown = true;
    fprintf(stderr, "\r%s %3.0f%%\033[K", doing, 100 * share);
}

void hide_progress(void)
{
    if (progress.is_shown)
        fputs("\r\033[K", stderr);
    progress.is_shown = false;
}

static message_taker *taker;

void divert_messages(message_taker *take)
{
    taker = take;
}

[[gnu::format(printf, 2, 0)]] static void print_message(const char *kind, const char *format,
                                                        va_list arguments)
{
    hide_progress();
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    g_auto(GStrv) lines = g_strsplit(message, "\n", 0);
    g_autoptr(GString) text = g_string_new("evlog: ");
    if (kind)
        g_string_append_printf(text, "%s: ", kind);
    for (char **line = lines; *line; line++) {
        g_autofree char *safe = text_for_terminal(bytes_of(*line));
        g_string_append_printf(text, "%s%s\n", line == lines ? "" : "  ", safe);
    }
    if (taker)
        taker(text->str, g_strcmp0(kind, "error") == 0);
    else
        fputs(text->str, stderr);
}

#define PRINT_MESSAGE(kind, format)                                                                \
    do {                                                                                           \
        va_list arguments;                                                                         \
        va_start(arguments, format);                                                               \
        print_message(kind, format, arguments);                                                    \
        va_end(arguments);                                                                         \
    } while (false)

void print_warning(const char *format, ...)
{
    PRINT_MESSAGE("warning", format);
}

void print_notice(const char *format, ...)
{
    PRINT_MESSAGE(nullptr, format);
}

void print_error(const char *format, ...)
{
    PRINT_MESSAGE("error", format);
}

void fail(const char *format, ...)
{
    PRINT_MESSAGE("error", format);
    exit(EXIT_FAILED);
}

void fail_usage(const char *format, ...)
{
    PRINT_MESSAGE("error", format);
    exit(EXIT_USAGE);
}

static void report_glib_error(const char *, GLogLevelFlags, const char *message, void *)
{
    /* Such as a size that overflows, for which it never asks the allocator. */
    if (strstr(message, "allocat"))
        fail_for_memory();
    fail("%s", message);
}

void report_fatal_errors(void)
{
    g_log_set_handler("GLib", G_LOG_LEVEL_ERROR | G_LOG_FLAG_FATAL, report_glib_error, nullptr);
    /* A limit on file size is then a failed write, as a full disk is. */
    signal(SIGXFSZ, SIG_IGN);
}
