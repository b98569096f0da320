#include "cli/comparing.h"
#include "cli/serving.h"
#include "support/output_file.h"
#include "support/units.h"
#include "viewer/offline.h"
#include "viewer/panels.h"

static const struct option_spec PAGE_OPTION = {"output", "OUT.html",
                                               "The page to write; - is standard output", 'o'};
static const struct option_spec MAX_SIZE_OPTION = {"max-size", "SIZE",
                                                   "The most that it may take (default: 10MB)"};
static const struct option_spec BASELINE_OPTION = {"baseline", "OLD",
                                                   "Add a comparison with this earlier log"};

static uint64_t max_size_wanted(const struct arguments *arguments)
{
    const char *text = option_value(arguments, &MAX_SIZE_OPTION);
    uint64_t bytes;
    if (!parse_bytes(text ? text : "10MB", &bytes))
        fail_command(arguments->command, "--max-size %s is not a size such as 2MB", text);
    return bytes;
}

static void write_report(struct output_file file, struct offline_request request)
{
    uint64_t least_bytes = put_offline_report(&file.out, &request);
    if (least_bytes > 0)
        fail("the report does not fit in %s\nThe page, the panels and an overview take %s. Raise "
             "--max-size.",
             format_bytes(request.most_bytes).text, format_bytes(least_bytes).text);
    output_file_finish(&file);
}

static enum exit_code run(const struct arguments *arguments)
{
    const char *path = option_value(arguments, &PAGE_OPTION);
    if (!path || *path == '\0')
        fail_command(arguments->command, "report needs -o OUT.html, the page to write");
    struct view_options options = view_options_wanted(arguments);
    struct offline_request request = {.most_bytes = max_size_wanted(arguments)};
    char *baseline = (char *)option_value(arguments, &BASELINE_OPTION);
    char *inputs[] = {arguments->operands[0], baseline};
    size_t input_count = baseline ? 2 : 1;
    struct output_file file = output_file_open(path, inputs, input_count);
    output_pack_as(&file.out, path);

    struct compared compared = {};
    if (baseline)
        compared = compare_logs(arguments, baseline, inputs[0], PANEL_ROWS);
    struct log *log = baseline ? compared.new->log : log_open_sorted_or_hp(inputs[0]);
    log_warn_of_mixed_runs(log);
    g_autofree char *name = g_path_get_basename(log->name);
    request.name = name;
    request.comparison = compared.report;
    request.trace = trace_new(log_snapshot(log), options);
    /* With no supervisor, a failure ends the program. */
    g_free(trace_build(request.trace, (struct supervisor){}));
    write_report(file, request);
    trace_release(request.trace);
    return baseline ? compared_close(&compared) : log_close(log);
}

const struct command REPORT_COMMAND = {
    .name = "report",
    .operands = "FILE",
    .fewest_operands = 1,
    .most_operands = 1,
    .takes_hp_files = true,
    .purpose = "Write the viewer's page as one file that works offline",
    .details = "It has the findings, every panel for the whole run, and as much of the timeline "
               "and the events as fits. The page says where detail was left out.",
    .examples = "evlog report app.eventlog -o app.html\n"
                "evlog report --baseline main.eventlog --max-size 2MB branch.eventlog -o ci.html",
    .options = OPTIONS(&PAGE_OPTION, &MAX_SIZE_OPTION, &BASELINE_OPTION, VIEW_OPTIONS),
    .run = run,
};
