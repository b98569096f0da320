/* The analyses behind the first screen, and the diagnosis on its own. */
#include "analysis/accounting.h"
#include "analysis/analysis.h"
#include "analysis/diagnosis/diagnosis.h"

struct summary {
    struct totals totals;
    struct diagnosis *diagnosis;
    struct accounting accounting;
};

static void *start_diagnosis(struct model *model, const struct analysis_options *)
{
    struct summary *summary = g_new(struct summary, 1);
    totals_start(&summary->totals, model);
    summary->diagnosis = diagnosis_new(model, &summary->totals);
    return summary;
}

static void report_diagnosis(void *state, struct report *report)
{
    diagnosis_report(((struct summary *)state)->diagnosis, report);
}

static void free_diagnosis(void *state)
{
    diagnosis_free(((struct summary *)state)->diagnosis);
    g_free(state);
}

const struct analysis DIAGNOSIS_ANALYSIS = {start_diagnosis, report_diagnosis, free_diagnosis};

static void *start_summary(struct model *model, const struct analysis_options *options)
{
    struct summary *summary = start_diagnosis(model, options);
    accounting_start(&summary->accounting, model);
    return summary;
}

static void report_summary(void *state, struct report *report)
{
    const struct summary *summary = state;
    accounting_report(&summary->accounting, report);
    totals_report(&summary->totals, report);
    report_diagnosis(state, report);
}

static void free_summary(void *state)
{
    accounting_free(&((struct summary *)state)->accounting);
    free_diagnosis(state);
}

const struct analysis SUMMARY_ANALYSIS = {start_summary, report_summary, free_summary};
