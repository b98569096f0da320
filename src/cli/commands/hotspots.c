#include "analysis/hotspots_report.h"
#include "cli/results.h"
#include "cli/selecting.h"

static const char *const RANKINGS[] = {[RANK_BY_SELF] = "self", [RANK_BY_TOTAL] = "total", nullptr};

static const struct option_spec TREE_OPTION = {
    "tree", nullptr, "Show the call tree: its 40 heaviest nodes, or as many as --top says"};
static const struct option_spec CALLERS_OPTION = {
    "callers", "NAME", "Show what calls NAME or Module.NAME, and what it calls"};
static const struct option_spec SORT_OPTION = {"sort", "KEY", "Rank by self (the default) or total",
                                               .choices = RANKINGS};

enum { USUAL_TREE_ROWS = 40 };

static const char *main_table(const struct arguments *arguments)
{
    if (has_option(arguments, &CALLERS_OPTION))
        return "callers";
    return has_option(arguments, &TREE_OPTION) ? "tree" : "cost_centres";
}

static struct hotspots_layout layout_wanted(const struct arguments *arguments,
                                            struct results results)
{
    struct hotspots_layout layout = {
        .rows = results.top,
        .callers_of = option_value(arguments, &CALLERS_OPTION),
    };
    if (has_option(arguments, &SORT_OPTION))
        layout.ranking =
            (enum spot_ranking)choose("order", option_value(arguments, &SORT_OPTION), RANKINGS);
    if (has_option(arguments, &TREE_OPTION))
        layout.tree_rows = has_option(arguments, &TOP_OPTION)
                               ? results.top
                               : max_u64(results.top, USUAL_TREE_ROWS);
    layout.hides_flat_table = (layout.tree_rows > 0 || layout.callers_of) && !results.table;
    return layout;
}

static enum exit_code run(const struct arguments *arguments)
{
    struct results results = results_wanted(arguments, main_table(arguments));
    struct hotspots_layout layout = layout_wanted(arguments, results);
    enum tick_source source = tick_source_wanted(arguments);
    struct filter filter;
    struct log *log = open_filtered(arguments, last_operand(arguments), &filter);

    struct hotspots *hotspots = hotspots_new(filter.range, filter.caps);
    layout.is_from_stack_profiler = read_ticks(log, hotspots->ticks, source);
    hotspots_finish(hotspots);

    struct report *report = report_new();
    hotspots_report(hotspots, layout, report);
    const struct table *named = report_table(report, "named");
    if (named && !named->absent && table_row_count(named) == 0)
        fail("%s has no sample inside \"%s\"\nList the names with: evlog hotspots --top all FILE",
             log->name, layout.callers_of);
    print_results(results, report, page_report);
    report_free(report);
    hotspots_free(hotspots);
    filter_free(&filter);
    return log_close(log);
}

const struct command HOTSPOTS_COMMAND = {
    .name = "hotspots",
    .operands = "FILE",
    .fewest_operands = 1,
    .most_operands = 1,
    .purpose = "Show which code the time went to",
    .details = "It reads a time profile (build with -prof, run with +RTS -l -p), or the samples of "
               "ghc-stack-profiler. Self is time in the code itself, and total includes what it "
               "calls. As in a .prof file, the shares leave out GC, IDLE and the runtime's other "
               "cost centres, which are listed apart.",
    .examples = "evlog hotspots app.eventlog\n"
                "evlog hotspots --tree --from marker:parse --to marker:check app.eventlog\n"
                "evlog hotspots --callers Data.Map.insert --cap 0 app.eventlog",
    .options = OPTIONS(RANGE_OPTIONS, &CAP_OPTION, &TREE_OPTION, &CALLERS_OPTION, &SORT_OPTION,
                       &SOURCE_OPTION, &TOP_OPTION, RESULT_OPTIONS),
    .run = run,
};
