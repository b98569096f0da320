/* The schema as a report, as the headers of GHC's runtime, and as a page of the manual. */
#pragma once

#include "analysis/report.h"
#include "support/output.h"

void report_schema(struct report *report);
void put_event_type_defines(struct output *out);
void put_event_type_array(struct output *out);
void put_event_reference(struct output *out);
