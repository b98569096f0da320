#include "cli/terminal.h"

#include "support/text.h"

#include <signal.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

static constexpr size_t WIDTH_OF_PIPED_TEXT = 100;
static constexpr size_t NARROWEST_PAGE = 60;
static constexpr size_t WIDEST_PAGE = 140;

static FILE *pager;

bool stdout_is_terminal(void)
{
    return isatty(STDOUT_FILENO);
}

static bool wants_decoration(void)
{
    const char *no_colour = getenv("NO_COLOR");
    return stdout_is_terminal() && !(no_colour && *no_colour) &&
           g_strcmp0(getenv("TERM"), "dumb") != 0;
}

/* All zeros if it is not known. */
static struct winsize terminal_size(void)
{
    struct winsize size = {};
    ioctl(STDOUT_FILENO, TIOCGWINSZ, &size);
    return size;
}

size_t terminal_height(void)
{
    return terminal_size().ws_row;
}

struct output output_to_stdout(void)
{
    return output_to_fd(STDOUT_FILENO, "standard output");
}

struct page page_for_stdout(struct output *out)
{
    size_t columns = terminal_size().ws_col;
    return (struct page){
        .out = out,
        .has_colour = wants_decoration(),
        .width = columns > 0 ? CLAMP(columns, NARROWEST_PAGE, WIDEST_PAGE) : WIDTH_OF_PIPED_TEXT,
    };
}

static void wait_for_pager(void)
{
    if (pager)
        pclose(g_steal_pointer(&pager));
}

struct output output_to_pager(void)
{
    g_autofree char *less = g_find_program_in_path("less");
    const char *command = g_getenv("PAGER");
    if (!command && less)
        command = "less";
    if (!wants_decoration() || !command || *command == '\0')
        return output_to_stdout();

    g_setenv("LESS", "FRSX", false);
    pager = popen(command, "w"); /* NOLINT(bugprone-command-processor): $PAGER is a command */
    if (!pager)
        return output_to_stdout();
    /* The pager has the terminal, so the program must not end before it. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGINT, SIG_IGN);
    atexit(wait_for_pager);
    return output_to_fd(fileno(pager), "the pager");
}

void close_pager(struct output *out)
{
    output_close(out);
    wait_for_pager();
}

static bool fits_terminal(struct evl_bytes text)
{
    struct winsize size = terminal_size();
    size_t rows = 0;
    size_t column = 0;
    bool in_colour_code = false;
    while (text.size > 0 && size.ws_row > 0) {
        gunichar character = take_character(&text);
        in_colour_code |= character == '\033';
        column = character == '\n' ? 0 : column + !in_colour_code;
        rows += character == '\n';
        in_colour_code &= character != 'm';
        if (rows >= size.ws_row || column > size.ws_col)
            return false;
    }
    return true;
}

void print_paged(struct evl_bytes text)
{
    struct output out = fits_terminal(text) ? output_to_stdout() : output_to_pager();
    put_bytes(&out, text);
    close_pager(&out);
}
