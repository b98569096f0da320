/* Two runs side by side. It works on their reports, so it agrees with every other command. */
#pragma once

#include "analysis/report.h"

/* The reports are of the summary, the pauses, the threads and the spans, with all their rows. */
void compare_reports(const struct report *old, const struct report *new, size_t top,
                     struct report *comparison);
