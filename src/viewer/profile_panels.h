/* The panels of heap, time and ticky profiles. */
#pragma once

#include "viewer/panels.h"

GBytes *heap_panel(const struct panel_request *request);

/* The largest bands' sizes over time, for a chart. */
GBytes *bands_panel(const struct panel_request *request);
GBytes *hotspots_panel(const struct panel_request *request);
GBytes *ticky_panel(const struct panel_request *request);
