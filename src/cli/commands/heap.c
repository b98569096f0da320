#include "analysis/heap_report.h"
#include "cli/results.h"
#include "cli/selecting.h"
#include "cli/terminal.h"
#include "log/passes.h"
#include "render/census_csv.h"
#include "render/chart_svg.h"
#include "select/censuses.h"
#include "support/output_file.h"
#include "support/units.h"

static const char *const FIELDS[] = {[SITE_NAME] = "name",
                                     [SITE_CLOSURE_TYPE] = "closure-type",
                                     [SITE_TYPE] = "type",
                                     [SITE_BINDING] = "label",
                                     [SITE_MODULE] = "module",
                                     [SITE_LOCATION] = "location",
                                     nullptr};
static const char *const ORDERS[] = {[ORDER_SIZE] = "size",     [ORDER_PEAK] = "peak",
                                     [ORDER_GROWTH] = "growth", [ORDER_SLOPE] = "slope",
                                     [ORDER_FIT] = "fit",       [ORDER_DEVIATION] = "stddev",
                                     [ORDER_NAME] = "name",     nullptr};

static const struct option_spec AT_OPTION = {
    "at", "TIME", "Show the one census that is nearest to this time, or to marker:TEXT"};
static const struct option_spec BY_OPTION = {
    "by", "FIELD", "Regroup the bands by name, closure-type, type, label, module or location",
    .choices = FIELDS};
static const struct option_spec BAND_GREP_OPTION = {
    "grep", "REGEX", "Only bands whose name, or any of those fields, matches"};
static const struct option_spec SORT_OPTION = {
    "sort", "KEY", "Rank by size (integrated), peak, growth, slope, fit, stddev or name",
    .choices = ORDERS};
static const struct option_spec REVERSE_OPTION = {"reverse", nullptr, "Rank the other way round"};
static const struct option_spec BANDS_OPTION = {
    "bands", "N|all", "Bands in the table and the chart; the same as --top"};
static const struct option_spec CHART_OPTION = {"output", "FILE.svg", "Draw the chart into a file",
                                                'o'};

enum { USUAL_CHART_BANDS = 12, MOST_CHART_BANDS = 100 };

/* What the options ask for. */
struct request {
    const struct arguments *arguments;
    struct results results;
    bool wants_samples; /* --csv, with no --table */
    struct heap_layout layout;
    struct band_choice choice;
    enum band_order order;
    const char *chart_path;
    size_t chart_bands;

    struct log *log;
    struct range range;
};

static bool band_matches(void *pattern, struct evl_bytes text)
{
    return pattern_matches(pattern, text);
}

static void parse_band_count(struct request *request)
{
    const struct arguments *arguments = request->arguments;
    const char *text = option_value(arguments, &BANDS_OPTION);
    /* 0 is all, as in eventlog2html. */
    size_t count = g_strcmp0(text, "0") == 0
                       ? SIZE_MAX
                       : rows_wanted(arguments, &BANDS_OPTION, request->results.top);
    request->layout.rows = count;
    bool is_given = text || has_option(arguments, &TOP_OPTION);
    request->chart_bands = is_given ? min_u64(count, MOST_CHART_BANDS) : USUAL_CHART_BANDS;
}

static void parse_question(struct request *request)
{
    const struct arguments *arguments = request->arguments;
    bool has_range = has_option(arguments, &FROM_OPTION) || has_option(arguments, &TO_OPTION);
    if (has_range && has_option(arguments, &AT_OPTION))
        fail_command(arguments->command, "choose either --at, or --from and --to");
    if (has_range) {
        request->layout.question = HEAP_GROWTH;
        request->order = ORDER_GROWTH;
    } else if (has_option(arguments, &AT_OPTION)) {
        request->layout.question = HEAP_ONE_CENSUS;
    }
    if (has_option(arguments, &SORT_OPTION))
        request->order =
            (enum band_order)choose("order", option_value(arguments, &SORT_OPTION), ORDERS);
}

static struct request parse_request(const struct arguments *arguments)
{
    struct request request = {
        .arguments = arguments,
        .results = results_wanted(arguments, nullptr),
        .layout.draw_level = level_character,
        .choice.is_regrouped = has_option(arguments, &BY_OPTION),
        .chart_path = option_value(arguments, &CHART_OPTION),
    };
    request.wants_samples = request.results.format == FORMAT_CSV && !request.results.table;
    parse_band_count(&request);
    parse_question(&request);
    if (request.chart_path && !g_str_has_suffix(request.chart_path, ".svg"))
        fail_command(arguments->command, "-o draws an SVG chart, so name a file that ends in .svg");
    if (request.choice.is_regrouped)
        request.choice.by =
            (enum site_field)choose("field", option_value(arguments, &BY_OPTION), FIELDS);
    if (has_option(arguments, &BAND_GREP_OPTION)) {
        request.choice.matches = band_matches;
        request.choice.pattern = pattern_new(option_value(arguments, &BAND_GREP_OPTION));
    }
    return request;
}

/* The program's command line, or else the log's name. */
static char *chart_title(struct log *log)
{
    struct pass pass = pass_begin_with(log, EVL_PROGRAM_ARGS);
    const struct evl_event *event = pass_next(&pass);
    char *title = event ? cell_text(strings_cell(evl_decode_program_args(event).strings))
                        : g_path_get_basename(log->name);
    pass_end(&pass);
    return title;
}

static void write_chart(const struct request *request, struct chart *chart, const char *subtitle)
{
    log_run_observer(request->log, chart->span, &CHART_MARKER_OBSERVER, chart);
    g_autofree char *title = chart_title(request->log);
    const struct arguments *arguments = request->arguments;
    struct output_file file =
        output_file_open(request->chart_path, arguments->operands, arguments->operand_count);
    print_chart_svg(&file.out, chart, bytes_of(title), subtitle);
    output_file_finish(&file);
}

/* Rows of samples have no place for a caveat, so there it is a warning. */
static void print_report(const struct request *request, const struct report *report)
{
    if (!request->wants_samples) {
        print_results(request->results, report, page_report);
        return;
    }
    const struct table *bands = report_table(report, "bands");
    if (bands->absent)
        print_warning("%s: heap profile: %s", request->log->name, bands->absent);
    for (guint i = 0; i < report->notes->len; i++)
        print_warning("%s", (const char *)report->notes->pdata[i]);
}

static struct heap_sizes *read_sizes(const struct request *request, struct model **model,
                                     struct census_listener listener)
{
    *model = log_new_model(request->log, request->range);
    struct heap_sizes *sizes = heap_sizes_new(*model);
    sizes->listener = listener;
    log_run_model_on(request->log, *model, SIZE_EVENT_IDS, COUNT_OF(SIZE_EVENT_IDS));
    return sizes;
}

static void replay_sizes(const struct request *request, struct census_listener listener)
{
    struct model *model;
    heap_sizes_free(read_sizes(request, &model, listener));
    model_free(model);
}

static void print_size_samples(const struct request *request)
{
    struct output out = output_to_stdout();
    struct census_csv csv = census_csv_begin(&out);
    for (size_t kind = 0; kind < SIZE_KIND_COUNT; kind++)
        census_csv_add_band(&csv, bytes_of(SIZE_NAMES[kind]));
    replay_sizes(request, census_csv_listener(&csv));
    census_csv_end(&csv);
    output_close(&out);
}

static void draw_sizes(const struct request *request, struct range span, const char *why_not)
{
    if (why_not)
        fail("%s has no heap profile, and no heap sizes to draw: %s\n"
             "Run the program with: +RTS -l -hT -RTS",
             request->log->name, why_not);
    struct chart *chart = chart_of_lines(SIZE_NAMES, SIZE_KIND_COUNT, span);
    replay_sizes(request, chart_listener(chart));
    write_chart(request, chart, "Heap size; +RTS -hT would break it down");
    chart_free(chart);
}

static void show_sizes(const struct request *request, const struct censuses *censuses)
{
    if (request->layout.question == HEAP_ONE_CENSUS || request->choice.is_regrouped ||
        request->choice.matches)
        fail("%s has no heap census, which --at, --by and --grep need\n"
             "Run the program with: +RTS -l -hT -i0.01 -RTS",
             request->log->name);
    struct model *model;
    struct heap_sizes *sizes = read_sizes(request, &model, (struct census_listener){});
    struct report *report = report_new();
    heap_sizes_report(sizes, censuses, request->layout, report);
    if (request->chart_path)
        draw_sizes(request, model_span(model), report_table(report, "sizes")->absent);
    if (request->wants_samples)
        print_size_samples(request);
    print_report(request, report);
    report_free(report);
    heap_sizes_free(sizes);
    model_free(model);
}

static void print_samples(const struct request *request, struct heap_profile *profile,
                          struct census_extent extent)
{
    struct output out = output_to_stdout();
    struct census_csv csv = census_csv_begin(&out);
    const GPtrArray *bands = profile->bands->named.items;
    for (guint i = 0; i < bands->len; i++)
        census_csv_add_band(&csv, ((const struct named_band *)bands->pdata[i])->name);
    replay_censuses(request->log, profile, extent, census_csv_listener(&csv));
    census_csv_end(&csv);
    output_close(&out);
}

static void draw_bands(const struct request *request, struct heap_profile *profile,
                       struct census_extent extent)
{
    g_autoptr(GString) subtitle = g_string_new("Live heap");
    const char *by = request->choice.is_regrouped ? FIELDS[request->choice.by]
                                                  : breakdown_title(profile->censuses->breakdown);
    if (by)
        g_string_append_printf(subtitle, " by %s", by);
    if (request->choice.matches)
        g_string_append_printf(subtitle, ", only bands that match %s",
                               option_value(request->arguments, &BAND_GREP_OPTION));

    struct chart *chart = chart_of_bands(profile->bands, request->chart_bands, extent.times);
    replay_censuses(request->log, profile, extent, chart_listener(chart));
    write_chart(request, chart, subtitle->str);
    chart_free(chart);
}

static void show_profile(const struct request *request, struct heap_profile *profile,
                         struct census_extent extent)
{
    struct band_choice choice = request->choice;
    if (choice.is_regrouped && !censuses_have_field(profile->censuses, choice.by))
        fail("%s does not give the %s of its bands\n"
             "Build with -finfo-table-map and run with +RTS -l -hi, which gives every field.\n"
             "An eventlog of +RTS -hc gives name, module and location.",
             request->log->name, FIELDS[choice.by]);
    choose_bands(request->log, profile, extent, choice);
    bands_sort(profile->bands, request->order, has_option(request->arguments, &REVERSE_OPTION));
    if (request->chart_path)
        draw_bands(request, profile, extent);

    struct heap_layout layout = request->layout;
    if (extent.count == 1 && request->results.format == FORMAT_TEXT)
        layout.question = HEAP_ONE_CENSUS;
    if (request->wants_samples) {
        print_samples(request, profile, extent);
        layout.rows = 0;
    }
    struct report *report = report_new();
    heap_profile_report(profile, layout, report);
    if (choice.matches && profile->bands->ranked->len == 0)
        report_add_note(report, "No band matches --grep.");
    if (request->layout.question == HEAP_GROWTH && extent.count == 1)
        report_add_note(report, "The range has only one census, so it cannot show growth.");
    print_report(request, report);
    report_free(report);
}

/* A range that misses a log's censuses must not pass for a log that has none. */
static void check_range(const struct request *request, struct censuses *censuses)
{
    struct census_extent all = find_censuses(request->log, censuses, ALL_TIME);
    if (all.count > 0)
        fail("%s has no whole census in the range\n"
             "It has %s from %s to %s. Widen the range, or use --at for the nearest one.",
             request->log->name, format_count(all.count).text,
             format_moment(all.times.from_ns).text, format_moment(all.times.to_ns).text);
}

static enum exit_code run(const struct arguments *arguments)
{
    struct request request = parse_request(arguments);
    struct log *log = open_range(arguments, last_operand(arguments), &request.range);
    request.log = log;
    log->hides_progress = request.wants_samples && stdout_is_terminal();

    struct censuses *censuses = censuses_of_log(log);
    struct census_extent extent =
        request.layout.question == HEAP_ONE_CENSUS
            ? find_census_at(log, censuses, time_option(arguments, &AT_OPTION, log, 0))
            : find_censuses(log, censuses, request.range);
    if (extent.count > 0) {
        struct heap_profile *profile = read_heap_profile(log, censuses, extent);
        show_profile(&request, profile, extent);
        heap_profile_free(profile);
    } else {
        if (request.layout.question == HEAP_GROWTH)
            check_range(&request, censuses);
        show_sizes(&request, censuses);
        censuses_free(censuses);
    }
    if (request.choice.pattern)
        pattern_free(request.choice.pattern);
    return log_close(log);
}

const struct command HEAP_COMMAND = {
    .name = "heap",
    .operands = "FILE",
    .fewest_operands = 1,
    .most_operands = 1,
    .takes_hp_files = true,
    .purpose = "Show what fills the heap, and what grows",
    .details = "It reads a heap profile (+RTS -l -hT, or any other -h) from an eventlog or a .hp "
               "file. A band with a steep slope and a fit near 1 is a likely leak. With --from "
               "or --to it shows what grew between the first and the last census of the range.\n"
               "--csv prints time_ns,band,bytes for every sample of every band. A log with no "
               "heap profile gives its live, block and heap size instead.",
    .examples = "evlog heap app.eventlog\n"
                "evlog heap --sort slope --by module app.eventlog\n"
                "evlog heap --from marker:warm --to marker:done app.eventlog\n"
                "evlog heap --at 1m30s app.eventlog\n"
                "evlog heap -o heap.svg app.hp",
    .options = OPTIONS(RANGE_OPTIONS, &AT_OPTION, &BY_OPTION, &BAND_GREP_OPTION, &SORT_OPTION,
                       &REVERSE_OPTION, &BANDS_OPTION, &TOP_OPTION, &CHART_OPTION, RESULT_OPTIONS),
    .run = run,
};
