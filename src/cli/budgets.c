#include "cli/budgets.h"

#include "analysis/budget.h"
#include "render/page.h"

const struct option_spec FAIL_IF_OPTION = {
    "fail-if", "CONDITION",
    "Exit 1 if a figure of the summary's JSON passes a limit, as in 'max_pause_ns>10ms'; may be "
    "repeated"};

static void clear(void *budget)
{
    budget_clear(budget);
}

GArray *budgets_wanted(const struct arguments *arguments, bool has_old_run)
{
    GArray *budgets = g_array_new(false, false, sizeof(struct budget));
    g_array_set_clear_func(budgets, clear);
    for (const char *const *text = option_values(arguments, &FAIL_IF_OPTION); text && *text;
         text++) {
        struct budget budget;
        g_autofree char *problem = budget_parse(*text, &budget);
        if (problem)
            fail_usage("--fail-if '%s': %s\nFor example: --fail-if 'max_pause_ns>10ms'", *text,
                       problem);
        if (budget.is_change && !has_old_run)
            fail_usage("--fail-if '%s' is about a change, which takes two runs\n"
                       "Use: evlog compare --fail-if '%s' OLD NEW",
                       *text, *text);
        g_array_append_val(budgets, budget);
    }
    if (budgets->len > 0)
        output_outlive_closed_pipes();
    return budgets;
}

static enum exit_code check(const struct budget *budget, const struct report *old,
                            const struct report *report)
{
    struct cell before;
    struct cell now;
    enum verdict verdict = budget_check(budget, old, report, &before, &now);
    g_autofree char *before_text = cell_text(before);
    g_autofree char *now_text = cell_text(now);
    switch (verdict) {
    case BUDGET_KEPT:
        return EXIT_DONE;
    case BUDGET_UNKNOWN_FIGURE:
        print_error("--fail-if '%s': there is no figure %s\nName a number of `evlog summary "
                    "--json`, such as elapsed_ns, time.gc_wait_ns or generations.1.collections.",
                    budget->text, budget->figure);
        return EXIT_USAGE;
    case BUDGET_UNRECORDED:
        print_error("cannot check '%s': %s was not recorded, or its table has no such row\n`evlog "
                    "info` tells which flags record what.",
                    budget->text, budget->figure);
        return EXIT_FAILED;
    case BUDGET_BROKEN:
        print_error("over budget '%s': %s is %s%s%s", budget->text, budget->figure, now_text,
                    budget->is_change ? ", and was " : "", budget->is_change ? before_text : "");
        return EXIT_FAILED;
    }
    unreachable();
}

enum exit_code check_budgets(const GArray *budgets, const struct report *old,
                             const struct report *report)
{
    enum exit_code worst = EXIT_DONE;
    for (guint i = 0; i < budgets->len; i++) {
        enum exit_code code = check(&g_array_index(budgets, struct budget, i), old, report);
        worst = MAX(worst, code);
    }
    return worst;
}
