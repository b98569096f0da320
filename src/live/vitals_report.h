/* A run so far, as tables. */
#pragma once

#include "live/vitals.h"

/* The tables of the summary. The findings are those of the last period that has ended. */
void vitals_report_summary(const struct vitals *vitals, struct report *report);

/* What only a watched run has: recent figures, and how much came late. */
void vitals_report_news(struct vitals *vitals, struct report *report);
