#include "cli/command.h"
#include "cli/terminal.h"
#include "log/log.h"
#include "log/problems.h"
#include "render/event_text.h"

enum { BATCH_SIZE = 256 };
static constexpr gulong FOLLOW_PERIOD_US = 100'000;

static void wait_for_more(struct log *log, uint64_t *problems_told)
{
    /* The log never closes, so damage has to be told as it is found. */
    const struct evl_health *health = &log->scanner.health;
    for (; *problems_told < min_u64(health->problem_count, EVL_MAX_PROBLEMS); ++*problems_told)
        warn_of_problem(log->name, &health->problems[*problems_told], UINT64_MAX);
    g_usleep(FOLLOW_PERIOD_US);
}

static enum exit_code run(const struct arguments *arguments)
{
    bool is_forced = arguments->operand_count > 1;
    if (is_forced)
        choose("mode", arguments->operands[0], (const char *const[]){"force", nullptr});
    struct log *log = log_open(last_operand(arguments));
    log->source.follow = is_forced;
    log->hides_progress = is_forced || stdout_is_terminal();
    bool is_live = evl_source_is_live(&log->source);

    struct event_printer *printer = event_printer_new(
        (struct event_style){.for_terminal = stdout_is_terminal(), .unknown_by_id = true});
    struct output out = output_to_stdout();
    uint64_t problems_told = 0;
    for (enum evl_status status = EVL_OK; status != EVL_END;) {
        struct evl_event events[BATCH_SIZE];
        size_t count;
        status = log_scan(log, events, BATCH_SIZE, &count);
        for (size_t i = 0; i < count; i++)
            put_event_line(printer, &out, &events[i]);
        if (status == EVL_AGAIN || is_live)
            output_flush(&out);
        if (status == EVL_AGAIN)
            wait_for_more(log, &problems_told);
    }
    output_close(&out);
    event_printer_free(printer);
    return log_close(log);
}

const struct command INC_COMMAND = {
    .name = "inc",
    .operands = "[force] FILE",
    .fewest_operands = 1,
    .most_operands = 2,
    .purpose = "Print the events in file order, as they arrive",
    .details = "The output is that of `ghc-events inc`. With force, it waits at the end of a file "
               "for more, like `tail -f`.",
    .examples = "evlog inc app.eventlog\n"
                "evlog inc force running.eventlog\n"
                "mkfifo log; ./app +RTS -l -ollog -RTS & evlog inc log",
    .options = (const struct option_spec *const[]){nullptr},
    .run = run,
};
