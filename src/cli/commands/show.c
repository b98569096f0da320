#include "cli/selecting.h"
#include "cli/terminal.h"
#include "render/groups.h"

static const struct option_spec PRETTY_TIME_OPTION = {"pretty-time", nullptr,
                                                      "Print times as 1s 2ms 3.004 us"};
static const struct option_spec LABELS_OPTION = {"labels", nullptr,
                                                 "Print each thread's label beside its number"};
static const struct option_spec NO_HEADER_OPTION = {
    "no-header", nullptr, "Leave out the event types, the title and the last empty line"};

enum grouping : uint8_t { BY_CAP, BY_THREAD, BY_NOTHING };

static const char *const GROUPINGS[] = {[BY_CAP] = "caps", [BY_THREAD] = "threads", nullptr};
static const char *const TITLES[] = {
    [BY_CAP] = "Cap Indexed Events:",
    [BY_THREAD] = "Thread Indexed Events:",
    [BY_NOTHING] = "Events:",
};

/* Events with no key come first, so a key is its cap or thread plus one. */
static void put_heading(struct output *out, uint64_t key)
{
    if (key == 0) {
        put_string(out, "Nothing\n");
        return;
    }
    put_string(out, "Just ");
    put_decimal(out, key - 1);
    put_char(out, '\n');
}

static void put_grouped(struct output *out, struct filtered_pass *pass, enum grouping grouping)
{
    struct groups *groups = groups_new();
    for (const struct evl_event *event; (event = filtered_pass_next(pass));) {
        uint64_t key = 0;
        if (grouping == BY_CAP && event->cap != EVL_NO_CAP)
            key = event->cap + 1U;
        if (grouping == BY_THREAD && pass->has_subject)
            key = (uint64_t)pass->subject + 1;
        struct output *group = groups_output(groups, key);
        put_string(group, "  ");
        put_event_line(pass->printer, group, event);
    }
    groups_print(groups, out, put_heading);
    groups_free(groups);
}

static void put_header(struct output *out, const struct event_printer *printer,
                       const struct log *log, enum grouping grouping)
{
    put_string(out, "Event Types:\n");
    for (size_t i = 0; i < log->scanner.type_count; i++)
        put_type_line(printer, out, log->scanner.types[i]);
    put_format(out, "\n%s\n", TITLES[grouping]);
}

static enum exit_code run(const struct arguments *arguments)
{
    enum grouping grouping = BY_NOTHING;
    if (arguments->operand_count > 1)
        grouping = (enum grouping)choose("grouping", arguments->operands[0], GROUPINGS);
    bool has_header = !has_option(arguments, &NO_HEADER_OPTION);
    struct filter filter;
    struct log *log = open_filtered(arguments, last_operand(arguments), &filter);
    log->hides_progress = stdout_is_terminal();

    struct labels *labels = has_option(arguments, &LABELS_OPTION) ? labels_new(log) : nullptr;
    struct event_printer *printer = event_printer_new((struct event_style){
        .pretty_time = has_option(arguments, &PRETTY_TIME_OPTION),
        .for_terminal = stdout_is_terminal(),
        .label_of = labels ? labels_find : nullptr,
        .labels = labels,
    });
    struct output out = output_to_pager();
    if (has_header)
        put_header(&out, printer, log, grouping);

    struct filtered_pass pass =
        filtered_pass_begin(log, &filter, printer, labels, grouping == BY_THREAD);
    if (grouping == BY_NOTHING) {
        for (const struct evl_event *event; (event = filtered_pass_next(&pass));)
            put_event_line(printer, &out, event);
    } else {
        put_grouped(&out, &pass, grouping);
    }
    filtered_pass_end(&pass);

    put_string(&out, has_header ? "\n" : "");
    close_pager(&out);
    event_printer_free(printer);
    g_clear_pointer(&labels, labels_free);
    filter_free(&filter);
    return log_close(log);
}

const struct command SHOW_COMMAND = {
    .name = "show",
    .operands = "[threads|caps] FILE",
    .fewest_operands = 1,
    .most_operands = 2,
    .purpose = "Print the events in time order",
    .details = "The output is that of `ghc-events show`. With threads or caps, the events are "
               "grouped. An event belongs to the thread that it names, or else to the one that "
               "was running on its cap.",
    .examples = "evlog show app.eventlog\n"
                "evlog show threads app.eventlog\n"
                "evlog show --from 10ms --to 20ms --cap 0 --labels app.eventlog\n"
                "evlog show --no-header --type user_msg --grep '^START' app.eventlog",
    .options = OPTIONS(FILTER_OPTIONS, &LABELS_OPTION, &PRETTY_TIME_OPTION, &NO_HEADER_OPTION),
    .run = run,
};
