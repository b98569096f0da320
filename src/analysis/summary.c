#include "analysis/summary.h"

#include "analysis/run.h"

struct summary *summary_new(struct model *model)
{
    struct summary *summary = g_new(struct summary, 1);
    summary->model = model;
    totals_start(&summary->totals, model);
    accounting_start(&summary->accounting, model);
    return summary;
}

void summary_free(struct summary *summary)
{
    accounting_free(&summary->accounting);
    g_free(summary);
}

void summary_report(const struct summary *summary, struct report *report)
{
    run_report(summary->model, report);
    accounting_report(&summary->accounting, report);
    totals_report(&summary->totals, report);
}
