#include "cli/analysing.h"
#include "cli/screen.h"
#include "cli/watching.h"
#include "support/units.h"

static constexpr uint64_t LEAST_HELD = 4 * MIB;
static constexpr uint64_t LONGEST_TIME_NS = 1'000'000 * NS_PER_S;

static const struct option_spec INTERVAL = {"interval", "TIME", "Between updates (default: 1s)",
                                            'n'};
static const struct option_spec LINES = {"json", nullptr, "Print JSON lines, even in a terminal"};
static const struct option_spec QUIET = {"quiet", nullptr, "Show neither the screen nor JSON lines",
                                         'q'};
static const struct option_spec TOP = {"top", "N|all", "Rows in each ranked table (default: 10)"};
static const struct option_spec PROMETHEUS = {
    "prometheus", "[ADDRESS:]PORT", "Serve /metrics, on loopback unless an address is given"};
static const struct option_spec MAX_LABELS = {
    "max-labels", "N",
    "Names of spans, thread groups, markers, bands and sites to keep apart (default: 100 of each)"};
static const struct option_spec SAVE = {"save", "FILE",
                                        "Keep the raw log. Later runs get numbered files"};
static const struct option_spec ONCE = {"once", nullptr, "Stop when the first run ends"};
static const struct option_spec FOREVER = {"forever", nullptr, "Wait for a FIFO's next writer too"};
static const struct option_spec WAIT = {
    "wait", "TIME", "How long threads and spans wait for a quiet cap (default: 10s)"};
static const struct option_spec HOLD = {"hold", "SIZE",
                                        "How much of the log is held meanwhile (default: 64MiB)"};
static const struct option_spec HEADER = {
    "header", "LOG", "Take the header from this log, if the stream begins without one"};
static const struct option_spec CENSUS_EVERY = {"census-every", "TIME",
                                                "Socket: ask for a heap census this often"};

static const struct option_spec CONTROLS[] = {
    [START_PROFILING] = {"start-profiling", nullptr, "Socket: start time profiling"},
    [STOP_PROFILING] = {"stop-profiling", nullptr, "Socket: stop it"},
    [START_HEAP_PROFILING] = {"start-heap-profiling", nullptr,
                              "Socket: start periodic heap censuses"},
    [STOP_HEAP_PROFILING] = {"stop-heap-profiling", nullptr, "Socket: stop them"},
    [REQUEST_CENSUS] = {"census", nullptr, "Socket: ask for one heap census"},
};

static int64_t time_wanted_us(const struct arguments *arguments, const struct option_spec *option,
                              uint64_t usual_ns, uint64_t least_ns)
{
    const char *text = option_value(arguments, option);
    uint64_t ns = usual_ns;
    if (text && !parse_duration(text, &ns))
        fail_command(arguments->command, "--%s %s is not a time, such as 500ms or 2s", option->name,
                     text);
    if (text && ns < least_ns)
        fail_command(arguments->command, "--%s must be at least %s", option->name,
                     format_duration(least_ns).text);
    return (int64_t)(min_u64(ns, LONGEST_TIME_NS) / NS_PER_US);
}

static size_t count_wanted(const struct arguments *arguments, const struct option_spec *option,
                           uint64_t usual)
{
    const char *text = option_value(arguments, option);
    if (text && (!parse_count(text, &usual) || usual == 0))
        fail_command(arguments->command, "--%s %s is not a number above 0", option->name, text);
    return usual;
}

static size_t held_size_wanted(const struct arguments *arguments)
{
    const char *text = option_value(arguments, &HOLD);
    uint64_t size = 64 * MIB;
    if (text && (!parse_bytes(text, &size) || size < LEAST_HELD))
        fail_command(arguments->command, "--hold %s is not a size of 4MiB or more", text);
    return size;
}

static struct metrics *metrics_wanted(const struct arguments *arguments)
{
    const char *text = option_value(arguments, &PROMETHEUS);
    if (!text)
        return nullptr;
    const char *colon = strrchr(text, ':');
    uint64_t port;
    if (!parse_count(colon ? colon + 1 : text, &port) || port > UINT16_MAX)
        fail_command(arguments->command, "--prometheus %s is not like 9464 or 0.0.0.0:9464", text);
    g_autofree char *address = g_strndup(text, colon ? (size_t)(colon - text) : 0);
    g_strstrip(g_strdelimit(address, "[]", ' '));
    bool is_loopback = *address == '\0' || strcmp(address, "localhost") == 0;
    struct metrics *metrics = metrics_serve(is_loopback ? nullptr : address, (uint16_t)port);
    print_notice("serving %s/metrics", metrics_origin(metrics));
    return metrics;
}

static struct evl_bytes header_wanted(const struct arguments *arguments)
{
    if (!has_option(arguments, &HEADER))
        return (struct evl_bytes){};
    struct log *log = log_open(option_value(arguments, &HEADER));
    struct evl_event event;
    size_t count;
    log_scan(log, &event, 1, &count);
    const struct evl_header *header = log->scanner.headers[0];
    struct evl_bytes bytes = bytes_copy((struct evl_bytes){header->bytes, header->size});
    log->scanner.health.problem_count = 0;
    log_close(log);
    return bytes;
}

/* Neither need exist yet, so only their names can be compared. */
static void refuse_to_save_onto_source(const struct arguments *arguments)
{
    if (!has_option(arguments, &SAVE))
        return;
    g_autofree char *copy = g_canonicalize_filename(option_value(arguments, &SAVE), nullptr);
    g_autofree char *source = g_canonicalize_filename(last_operand(arguments), nullptr);
    if (strcmp(copy, source) == 0)
        fail_command(arguments->command, "--save must name another file than the source");
}

static struct watching watching_wanted(const struct arguments *arguments)
{
    refuse_to_save_onto_source(arguments);
    refuse_both(arguments, &ONCE, &FOREVER);
    refuse_both(arguments, &LINES, &QUIET);
    refuse_both(arguments, &CONTROLS[START_PROFILING], &CONTROLS[STOP_PROFILING]);
    refuse_both(arguments, &CONTROLS[START_HEAP_PROFILING], &CONTROLS[STOP_HEAP_PROFILING]);
    struct watching watching = {
        .arguments = arguments,
        .display =
            screen_is_possible() && !has_option(arguments, &LINES) ? SHOW_SCREEN : SHOW_LINES,
        .interval_us = time_wanted_us(arguments, &INTERVAL, NS_PER_S, NS_PER_MS),
        .census_every_us = time_wanted_us(arguments, &CENSUS_EVERY, 0, NS_PER_MS),
        .watcher.options.wait_us = time_wanted_us(arguments, &WAIT, 10 * NS_PER_S, 0),
        .watcher.options.top = rows_wanted(arguments, &TOP, 10),
        .watcher.options.most_names = count_wanted(arguments, &MAX_LABELS, 100),
        .watcher.options.prefixes = prefixes_wanted(arguments),
        .watcher.held_size = held_size_wanted(arguments),
        .watcher.is_once = has_option(arguments, &ONCE),
    };
    if (has_option(arguments, &QUIET))
        watching.display = SHOW_NOTHING;
    for (enum control command = START_PROFILING; command <= REQUEST_CENSUS; command++)
        watching.controls |= (unsigned)has_option(arguments, &CONTROLS[command]) << command;
    return watching;
}

static enum exit_code run(const struct arguments *arguments)
{
    struct watching watching = watching_wanted(arguments);
    struct copies copies = {};
    struct watcher *watcher = &watching.watcher;
    enum feed_patience patience = has_option(arguments, &FOREVER) ? FEED_FOREVER : FEED_AS_USUAL;
    watcher->header = header_wanted(arguments);
    watcher->feed = feed_open(last_operand(arguments), watcher->is_once ? FEED_ONCE : patience);
    if ((watching.controls != 0 || watching.census_every_us > 0) &&
        !feed_may_be_socket(watcher->feed))
        fail_usage("%s is not a socket, so it takes no commands\n"
                   "Link the program with eventlog-socket, and watch its socket.",
                   feed_name(watcher->feed));
    watching.metrics = metrics_wanted(arguments);
    if (has_option(arguments, &SAVE)) {
        copies = copies_open(option_value(arguments, &SAVE));
        watcher->copies = &copies;
    }

    enum exit_code code = watch(&watching);
    g_clear_pointer(&watching.metrics, metrics_stop);
    g_clear_pointer(&watcher->copies, copies_close);
    feed_close(watcher->feed);
    return copies.has_failed ? EXIT_FAILED : code;
}

const struct command WATCH_COMMAND = {
    .name = "watch",
    .operands = "SOURCE",
    .fewest_operands = 1,
    .most_operands = 1,
    .purpose = "Follow a running program, on screen, as JSON lines or for Prometheus",
    .details = "SOURCE is a growing file, a FIFO, - for standard input, or an eventlog-socket: the "
               "path of a Unix socket, or HOST:PORT. A file or a socket is followed through "
               "restarts until you stop; a pipe, until it closes.\n"
               "A cap's events arrive only when it flushes: after 2 MiB, or every second with +RTS "
               "--eventlog-flush-interval=1 (GHC 9.2 or later).",
    .examples = "mkfifo log; ./app +RTS -l -ollog -RTS & evlog watch log\n"
                "evlog watch --save app.eventlog --census-every 30s /tmp/app.sock\n"
                "evlog watch --prometheus 9464 --quiet localhost:4242\n"
                "evlog watch app.eventlog | jq .allocated_bytes_per_s",
    .options =
        OPTIONS(&INTERVAL, &LINES, &QUIET, &TOP, &PROMETHEUS, &MAX_LABELS, &SAVE, &ONCE, &FOREVER,
                &WAIT, &HOLD, &HEADER, &START_OPTION, &STOP_OPTION, &CONTROLS[REQUEST_CENSUS],
                &CENSUS_EVERY, &CONTROLS[START_HEAP_PROFILING], &CONTROLS[STOP_HEAP_PROFILING],
                &CONTROLS[START_PROFILING], &CONTROLS[STOP_PROFILING]),
    .run = run,
};
