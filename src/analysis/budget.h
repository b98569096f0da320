/* A limit on one figure of a report, such as max_pause_ns>10ms or allocated_bytes>+5%. */
#pragma once

#include "analysis/report.h"

struct budget {
    const char *text;
    char *figure; /* a path for report_find() */
    bool fails_below, fails_at, fails_above;
    bool is_change;  /* the limit is on the difference from an older run */
    bool is_percent; /* of the older figure, for a change */
    double limit;
};

/* Null, or what is wrong with the text, for g_free(). The unit of the limit goes by the name. */
[[nodiscard]] char *budget_parse(const char *text, struct budget *budget);
void budget_clear(struct budget *budget);

enum verdict : uint8_t { BUDGET_KEPT, BUDGET_BROKEN, BUDGET_UNRECORDED, BUDGET_UNKNOWN_FIGURE };

/* `old` is only for a change. `before` and `now` get the figures. */
enum verdict budget_check(const struct budget *budget, const struct report *old,
                          const struct report *report, struct cell *before, struct cell *now);
