/* The analyses behind the first screen, and the diagnosis on its own. */
#include "analysis/accounting.h"
#include "analysis/analysis.h"
#include "analysis/diagnosis/diagnosis.h"
#include "analysis/heap_report.h"

struct summary {
    const struct analysis_options *options;
    struct totals totals;
    struct heap_profile *profile;
    struct diagnosis *diagnosis;
    struct accounting accounting;
};

static void *start_diagnosis(struct model *model, const struct analysis_options *options)
{
    struct summary *summary = g_new(struct summary, 1);
    totals_start(&summary->totals, model);
    summary->options = options;
    summary->profile = heap_profile_new(model, options->health);
    summary->diagnosis = diagnosis_new(model, &summary->totals, summary->profile);
    return summary;
}

static void report_diagnosis(void *state, struct report *report)
{
    const struct summary *summary = state;
    heap_profile_name_bands(summary->profile, (struct band_choice){});
    diagnosis_report(summary->diagnosis, report);
}

static struct sites *sites_of(void *state)
{
    return ((struct summary *)state)->profile->censuses->sites;
}

static void free_diagnosis(void *state)
{
    diagnosis_free(((struct summary *)state)->diagnosis);
    heap_profile_free(((struct summary *)state)->profile);
    g_free(state);
}

const struct analysis DIAGNOSIS_ANALYSIS = {start_diagnosis, report_diagnosis, free_diagnosis,
                                            sites_of};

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
    if (summary->profile->total->census_count > 0 && !summary->options->is_for_comparison)
        report_add_note(report, "The log has a heap profile, which `evlog heap` shows.");
    if (summary->options->is_for_comparison)
        heap_profile_report_peaks(summary->profile, summary->options->top, report);
}

static void free_summary(void *state)
{
    accounting_free(&((struct summary *)state)->accounting);
    free_diagnosis(state);
}

const struct analysis SUMMARY_ANALYSIS = {start_summary, report_summary, free_summary, sites_of};
