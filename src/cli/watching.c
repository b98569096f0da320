#include "cli/watching.h"

#include "cli/analysing.h"
#include "cli/screen.h"
#include "cli/terminal.h"
#include "live/vitals_report.h"
#include "render/report_print.h"
#include "render/summary_page.h"
#include "render/watch_page.h"

#include <inttypes.h>
#include <signal.h>

/* How long a key or a signal can go unnoticed. */
static constexpr int64_t LONGEST_STEP_US = 100'000;

/* The next run has to wait meanwhile, and so does a user who has pressed Ctrl-C. */
static constexpr uint64_t LARGEST_LOG_TO_READ_AGAIN = 1024 * MIB;

static volatile sig_atomic_t is_asked_to_stop;

static void on_stop_signal(int signal_number)
{
    if (is_asked_to_stop) {
        screen_abandon(); /* NOLINT(bugprone-signal-handler): it is made for this */
        signal(signal_number, SIG_DFL);
        raise(signal_number);
    }
    is_asked_to_stop = true;
}

static void catch_stop_signals(void)
{
    static const int signals[] = {SIGINT, SIGTERM, SIGQUIT, SIGHUP};
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        /* Under nohup, a hang-up must stay ignored. */
        if (signal(signals[i], on_stop_signal) == SIG_IGN && signals[i] == SIGHUP)
            signal(SIGHUP, SIG_IGN);
    }
}

static void print_line(struct report *report)
{
    /* The lines themselves show the run over time. */
    report_table(report, "activity")->key = nullptr;
    struct output pretty = output_to_memory();
    print_json(&pretty, report);
    g_autofree char *text = output_to_string(&pretty);
    g_auto(GStrv) parts = g_strsplit(text, "\n", 0);
    struct output out = output_to_stdout();
    for (char **part = parts; *part; part++)
        put_string(&out, g_strchug(*part));
    put_char(&out, '\n');
    output_close(&out);
}

static void draw(const struct watching *watching)
{
    const struct watcher *watcher = &watching->watcher;
    g_autoptr(GString) title = g_string_new(feed_name(watcher->feed));
    if (watcher->runs == 0)
        g_string_append(title, ": waiting for a log");
    else if (!watcher->vitals)
        g_string_append_printf(title, ": run %" PRIu64 " has ended; waiting for the next",
                               watcher->runs);
    else if (!watcher->vitals->scene.has_events)
        g_string_append(title, ": waiting for the program to flush its first events");
    else if (watcher->runs > 1)
        g_string_append_printf(title, ": run %" PRIu64, watcher->runs);
    const char *keys =
        feed_connections(watcher->feed) > 0
            ? "q quit   c census   h/H start/stop censuses   p/P start/stop profiling"
            : "q quit";
    screen_draw(title->str, keys, page_watch, watching->report);
}

/* With the whole log at hand, nothing is late, and the findings are of the whole run. */
static void summarise_file(const struct watching *watching, const char *path, struct report *report)
{
    struct analysed *analysed = analyse(watching->arguments, path, (struct analysis_options){},
                                        ANALYSES(&SUMMARY_ANALYSIS));
    report_copy_tables(report, analysed->report);
    for (guint i = 0; i < analysed->report->notes->len; i++)
        report_add_note(report, "%s", (const char *)analysed->report->notes->pdata[i]);
    /* They were told as they were found. */
    analysed->log->scanner.health.problem_count = 0;
    analysed_close(analysed);
}

/* `path` may be null. */
static void tell(struct watching *watching, struct vitals *vitals, const char *path)
{
    g_clear_pointer(&watching->report, report_free);
    struct report *report = watching->report = report_new();
    struct table *head = report_add_record(report, nullptr, nullptr);
    ADD_COLUMNS(head, {"kind"}, {"run"}, {"unix_time_ms"});
    ADD_CELLS(head, string_cell(vitals->is_finished ? "end" : "interval"),
              id_cell(watching->watcher.runs), id_cell((uint64_t)g_get_real_time() / 1000));
    if (path)
        summarise_file(watching, path, report);
    else
        vitals_report_summary(vitals, report);
    vitals_report_news(vitals, report);

    if (watching->metrics)
        metrics_publish(watching->metrics, vitals, report, watching->watcher.runs);
    if (watching->display == SHOW_LINES)
        print_line(report);
}

static void on_run_end(void *state, struct vitals *vitals, const char *path)
{
    struct watching *watching = state;
    const struct watcher *watcher = &watching->watcher;
    bool reads_again = (vitals->was_hurried || watching->display == SHOW_SCREEN) &&
                       watcher->source.position <= LARGEST_LOG_TO_READ_AGAIN && path &&
                       g_file_test(path, G_FILE_TEST_IS_REGULAR);
    tell(watching, vitals, reads_again ? path : nullptr);
    if (watching->display == SHOW_LINES && feed_file(watcher->feed) && !watcher->is_once &&
        vitals->scene.outline.is_complete && !is_asked_to_stop)
        print_notice("%s: the run has ended; waiting for the next (--once does not wait)",
                     feed_name(watcher->feed));
}

static void send_controls(struct watching *watching, int64_t now_us)
{
    struct feed *feed = watching->watcher.feed;
    bool is_sent = true;
    if (watching->connections != feed_connections(feed)) {
        watching->connections = feed_connections(feed);
        watching->next_census_us = now_us + watching->census_every_us;
        for (enum control command = START_PROFILING; command <= REQUEST_CENSUS; command++)
            is_sent &= !(watching->controls >> command & 1) || control_send(feed, command);
    }
    if (!is_sent)
        print_warning("%s: the connection closed before it took the commands", feed_name(feed));
    if (watching->census_every_us > 0 && now_us >= watching->next_census_us &&
        control_send(feed, REQUEST_CENSUS))
        watching->next_census_us = now_us + watching->census_every_us;
}

static void obey_key(const struct watching *watching, char key)
{
    static const struct {
        char key;
        enum control command;
        const char *request;
    } keys[] = {
        {'p', START_PROFILING, "start profiling"},
        {'P', STOP_PROFILING, "stop profiling"},
        {'h', START_HEAP_PROFILING, "start taking censuses"},
        {'H', STOP_HEAP_PROFILING, "stop taking censuses"},
        {'c', REQUEST_CENSUS, "take a census"},
    };
    if (key == 'q')
        is_asked_to_stop = true;
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        if (keys[i].key != key)
            continue;
        if (control_send(watching->watcher.feed, keys[i].command))
            print_notice("asked the program to %s", keys[i].request);
        else
            print_notice("it takes a connection to a socket to %s", keys[i].request);
    }
}

static void run_loop(struct watching *watching)
{
    struct watcher *watcher = &watching->watcher;
    int64_t now_us = g_get_monotonic_time();
    int64_t next_us = now_us + watching->interval_us;
    while (!is_asked_to_stop &&
           watcher_step(watcher, (int)(CLAMP(next_us - now_us + 999, 0, LONGEST_STEP_US) / 1000))) {
        now_us = g_get_monotonic_time();
        send_controls(watching, now_us);
        bool is_due = now_us >= next_us;
        if (is_due && watcher->vitals) {
            vitals_sample(watcher->vitals, now_us);
            tell(watching, watcher->vitals, nullptr);
        }
        /* However short the interval, reading gets as long again. */
        if (is_due)
            next_us = MAX(next_us + watching->interval_us, (2 * g_get_monotonic_time()) - now_us);
        if (watching->display != SHOW_SCREEN)
            continue;
        obey_key(watching, screen_key());
        if (is_due || screen_is_stale())
            draw(watching);
    }
}

enum exit_code watch(struct watching *watching)
{
    watching->watcher.on_run_end = on_run_end;
    watching->watcher.state = watching;
    catch_stop_signals();
    if (watching->display == SHOW_SCREEN)
        screen_open();
    run_loop(watching);
    screen_close();
    watcher_stop(&watching->watcher);

    if (watching->display == SHOW_SCREEN && watching->report) {
        struct output out = output_to_stdout();
        struct page page = page_for_stdout(&out);
        page_summary(&page, watching->report);
        output_close(&out);
    }
    bool is_in_vain = !watching->report && !is_asked_to_stop;
    if (is_in_vain)
        print_error("%s: it ended before a log began\nRun the program with +RTS -l.",
                    feed_name(watching->watcher.feed));
    g_clear_pointer(&watching->report, report_free);
    if (is_in_vain)
        return EXIT_FAILED;
    return watching->watcher.found_damage ? EXIT_DAMAGED : EXIT_DONE;
}
