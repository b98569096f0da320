#include "select/analyses.h"

#include "analysis/run.h"
#include "log/passes.h"

struct analyses analyses_start(struct model *model, const struct analysis_options *options,
                               const struct analysis *const *list)
{
    struct analyses analyses = {model, list, g_ptr_array_new()};
    for (size_t i = 0; list[i]; i++)
        g_ptr_array_add(analyses.states, list[i]->start(model, options));
    return analyses;
}

struct report *analyses_report(const struct analyses *analyses, struct log *log)
{
    struct report *report = report_new();
    run_report(analyses->model, report);
    for (size_t i = 0; analyses->list[i]; i++) {
        const struct analysis *analysis = analyses->list[i];
        void *state = analyses->states->pdata[i];
        if (analysis->sites)
            log_define_sites(log, analysis->sites(state));
        analysis->report(state, report);
    }
    return report;
}

void analyses_free(struct analyses *analyses)
{
    for (size_t i = 0; analyses->list[i]; i++)
        analyses->list[i]->free(analyses->states->pdata[i]);
    g_ptr_array_unref(analyses->states);
}
