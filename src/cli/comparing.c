#include "cli/comparing.h"

#include "analysis/comparison.h"

static const struct analysis *const COMPARED[] = {&SUMMARY_ANALYSIS, &PAUSES_ANALYSIS,
                                                  &THREADS_ANALYSIS, &SPANS_ANALYSIS, nullptr};

struct compared compare_logs(const struct arguments *arguments, const char *old_path,
                             const char *new_path, size_t top)
{
    check_one_standard_input(arguments, (char *[]){(char *)old_path, (char *)new_path}, 2);
    struct analysis_options options = {.top = SIZE_MAX, .is_for_comparison = true};
    struct compared compared = {.report = report_new()};
    compared.old = analyse(arguments, old_path, options, COMPARED);
    compared.new = analyse(arguments, new_path, options, COMPARED);
    struct table *logs = report_add_record(compared.report, nullptr, "Runs");
    record_add(logs, "old", "Old", string_cell(compared.old->log->name));
    record_add(logs, "new", "New", string_cell(compared.new->log->name));
    compare_reports(compared.old->report, compared.new->report, top, compared.report);
    return compared;
}

enum exit_code compared_close(struct compared *compared)
{
    report_free(compared->report);
    enum exit_code of_old = analysed_close(compared->old);
    enum exit_code of_new = analysed_close(compared->new);
    return MAX(of_old, of_new);
}
