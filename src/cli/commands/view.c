#include "cli/serving.h"
#include "viewer/follow.h"

static const struct option_spec FOLLOW_OPTION = {
    "follow", nullptr, "Extend the timeline as data arrives from a file, a FIFO or a socket"};

static enum exit_code follow(struct serving *serving, const char *source)
{
    struct feed *feed = feed_open(source, FEED_AS_USUAL);
    start_serving(serving);
    catch_interrupts(serving);
    enum exit_code code = follow_feed(serving->viewer, feed);
    feed_close(feed);
    finish_serving(serving);
    return code;
}

static enum exit_code run(const struct arguments *arguments)
{
    const char *path = last_operand(arguments);
    bool is_stdin = g_str_equal(path, "-");
    struct serving serving = serving_wanted(arguments, is_stdin ? "standard input" : path);
    if (has_option(arguments, &FOLLOW_OPTION))
        return follow(&serving, path);
    struct log *log = log_open(path);
    log_take_hp_file(log);
    return serve_log(&serving, log, is_stdin ? nullptr : path);
}

const struct command VIEW_COMMAND = {
    .name = "view",
    .operands = "FILE",
    .fewest_operands = 1,
    .most_operands = 1,
    .takes_hp_files = true,
    .purpose = "Open the log in the browser: a timeline, the findings and every analysis",
    .details = "It prints the page's address, and serves it until Ctrl-C. Only this machine can "
               "reach it, and only with the token in the address. On the page, ? lists the keys.\n"
               "With --follow, FILE is any source that `evlog watch` takes.",
    .examples = "evlog view app.eventlog\n"
                "evlog view --no-open --port 8080 app.eventlog.zst\n"
                "evlog view --follow /tmp/app.sock",
    .options = OPTIONS(&FOLLOW_OPTION, SERVING_OPTIONS, VIEW_OPTIONS),
    .run = run,
};
