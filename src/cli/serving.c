#include "cli/serving.h"

#include "base/platform.h"
#include "support/units.h"

#include <signal.h>
#include <stdio.h>
#include <unistd.h>

const struct option_spec PORT_OPTION = {"port", "PORT",
                                        "Listen on this port (default: a free one)"};
const struct option_spec NO_OPEN_OPTION = {"no-open", nullptr, "Do not open the browser"};

static constexpr gulong INTERRUPT_POLL_US = 100'000;

static struct viewer *interruptible;

struct view_options view_options_wanted(const struct arguments *arguments)
{
    return (struct view_options){prefixes_wanted(arguments),
                                 has_option(arguments, &INCLUDE_ENV_OPTION)};
}

struct serving serving_wanted(const struct arguments *arguments, const char *name)
{
    const char *text = option_value(arguments, &PORT_OPTION);
    uint64_t port = 0;
    if (text && (!parse_count(text, &port) || port > UINT16_MAX))
        fail_command(arguments->command, "--port %s is not a number from 0 to 65535", text);
    return (struct serving){(uint16_t)port, !has_option(arguments, &NO_OPEN_OPTION),
                            viewer_new(name, view_options_wanted(arguments))};
}

/* Other users of the machine can read a program's arguments, so the token is not among them. */
static void open_browser(const struct serving *serving)
{
    g_autofree char *url = g_strconcat(http_origin(serving->server), serving->api.ticket, nullptr);
    char *command[] = {"xdg-open", url, nullptr};
    g_autoptr(GError) error = nullptr;
    if (!g_spawn_async(nullptr, command, nullptr,
                       G_SPAWN_SEARCH_PATH | G_SPAWN_STDOUT_TO_DEV_NULL |
                           G_SPAWN_STDERR_TO_DEV_NULL | G_SPAWN_STDIN_FROM_DEV_NULL,
                       nullptr, nullptr, nullptr, &error))
        print_warning("cannot start a browser: %s\nOpen the address above yourself.",
                      error->message);
}

void start_serving(void *state)
{
    struct serving *serving = state;
    evl_keep_freed_memory();
    serving->api = api_new(serving->viewer);
    serving->server = http_serve(nullptr, serving->port, api_answer, &serving->api);
    printf("%s%s\n", http_origin(serving->server), serving->api.prefix);
    fflush(stdout);
    if (isatty(STDERR_FILENO))
        fputs("Press Ctrl-C to stop.\n", stderr);
    if (serving->opens_browser)
        open_browser(serving);
}

static void on_interrupt(int)
{
    viewer_stop(interruptible); /* NOLINT(bugprone-signal-handler): it only sets an atomic */
}

void catch_interrupts(struct serving *serving)
{
    interruptible = serving->viewer;
    struct sigaction action = {.sa_handler = on_interrupt, .sa_flags = (int)SA_RESETHAND};
    sigaction(SIGINT, &action, nullptr);
    sigaction(SIGTERM, &action, nullptr);
}

void finish_serving(struct serving *serving)
{
    catch_interrupts(serving);
    while (!viewer_is_stopping(serving->viewer))
        g_usleep(INTERRUPT_POLL_US);
    signal(SIGINT, SIG_DFL);
    signal(SIGTERM, SIG_DFL);
    http_stop(serving->server);
    api_free(&serving->api);
    viewer_free(serving->viewer);
}

enum exit_code serve_log(struct serving *serving, struct log *log, const char *path)
{
    viewer_load(serving->viewer, log, path, start_serving, serving);
    finish_serving(serving);
    return log_close(log);
}
