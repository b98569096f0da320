#include "cli/screen.h"

#include "cli/terminal.h"
#include "support/message.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <termios.h>
#include <unistd.h>

/* The alternate screen, with no cursor. Lines that are too long are cut, and do not wrap. */
static constexpr char ENTER[] = "\033[?1049h\033[?25l\033[?7l";
static constexpr char LEAVE[] = "\033[?7h\033[?25h\033[?1049l";

static constexpr size_t USUAL_HEIGHT = 24;
static constexpr guint MOST_MESSAGES = 32;
static constexpr int64_t MESSAGE_SHOWN_US = 10'000'000;

/* Signal handlers use the first group. */
static volatile sig_atomic_t is_open, is_stale, has_keyboard;
static int keyboard = -1;
static struct termios usual_mode;

static GQueue messages = G_QUEUE_INIT;
static int64_t last_message_us;

bool screen_is_possible(void)
{
    return stdout_is_terminal() && g_strcmp0(getenv("TERM"), "dumb") != 0;
}

static void send_to_terminal(const char *codes)
{
    [[maybe_unused]] ssize_t sent = write(STDOUT_FILENO, codes, strlen(codes));
}

static void enter(void)
{
    /* A job in the background would be stopped for touching the keyboard. */
    has_keyboard = tcgetpgrp(keyboard) == getpgrp() && tcgetattr(keyboard, &usual_mode) == 0;
    if (has_keyboard) {
        struct termios mode = usual_mode;
        mode.c_lflag &= ~(tcflag_t)(ICANON | ECHO);
        tcsetattr(keyboard, TCSANOW, &mode);
    }
    send_to_terminal(ENTER);
    is_open = is_stale = true;
}

void screen_abandon(void)
{
    if (!is_open)
        return;
    is_open = false;
    send_to_terminal(LEAVE);
    if (has_keyboard)
        tcsetattr(keyboard, TCSANOW, &usual_mode);
}

static void on_resize(int)
{
    is_stale = true;
}

static void on_suspend(int)
{
    bool was_open = is_open;
    screen_abandon();
    raise(SIGSTOP);
    if (was_open)
        enter();
}

static void take_message(const char *text, bool is_error)
{
    g_queue_push_tail(&messages, g_strdup(text));
    if (messages.length > MOST_MESSAGES)
        g_free(g_queue_pop_head(&messages));
    last_message_us = g_get_monotonic_time();
    is_stale = true;
    if (is_error)
        screen_close();
}

void screen_open(void)
{
    /* Standard input may be the log. */
    keyboard = open("/dev/tty", O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    atexit(screen_close);
    signal(SIGWINCH, on_resize);
    signal(SIGTSTP, on_suspend);
    divert_messages(take_message);
    enter();
}

void screen_close(void)
{
    screen_abandon();
    divert_messages(nullptr);
    for (char *text; (text = g_queue_pop_head(&messages)); g_free(text))
        fputs(text, stderr);
}

char screen_key(void)
{
    char key = 0;
    return has_keyboard && read(keyboard, &key, 1) == 1 ? key : '\0';
}

bool screen_is_stale(void)
{
    return is_stale;
}

static void put_last_line(struct page *page, const char *keys)
{
    const char *message = g_queue_peek_tail(&messages);
    if (!message || g_get_monotonic_time() - last_message_us > MESSAGE_SHOWN_US) {
        page_styled(page, STYLE_DIM, keys);
        return;
    }
    message += strlen("evlog: ");
    g_autofree char *line = g_strndup(message, strcspn(message, "\n"));
    page_styled(page, STYLE_YELLOW, line);
}

void screen_draw(const char *title, const char *keys,
                 void (*put_body)(struct page *page, const struct report *report, size_t height),
                 const struct report *report)
{
    is_stale = false;
    size_t height = terminal_height() > 0 ? max_u64(terminal_height(), 3) : USUAL_HEIGHT;
    struct output text = output_to_memory();
    struct page page = page_for_stdout(&text);
    page_styled(&page, STYLE_BOLD, title);
    put_char(&text, '\n');
    if (report)
        put_body(&page, report, height - 2);
    g_autofree char *body = output_to_string(&text);
    g_auto(GStrv) lines = g_strsplit(body, "\n", 0);

    /* One write, of lines that each replace an old one, does not flicker. */
    struct output out = output_to_stdout();
    put_string(&out, "\033[H");
    char **line = lines;
    for (size_t row = 1; row < height; row++)
        put_format(&out, "\033[K%s\r\n", *line ? *line++ : "");
    put_string(&out, "\033[K");
    page.out = &out;
    put_last_line(&page, keys);
    output_close(&out);
}
