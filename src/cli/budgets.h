/* --fail-if. */
#pragma once

#include "analysis/report.h"
#include "cli/command.h"

extern const struct option_spec FAIL_IF_OPTION;

/* An array of struct budget. Parse them before any work is done. */
[[nodiscard]] GArray *budgets_wanted(const struct arguments *arguments, bool has_old_run);

/* Say on stderr which are not kept. A figure that was not recorded keeps no budget. */
enum exit_code check_budgets(const GArray *budgets, const struct report *old,
                             const struct report *report);
