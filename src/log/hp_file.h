/*
 * GHC's .hp heap profiles. One is rewritten as the eventlog that holds the same censuses, so
 * nothing past this file knows of a second format.
 */
#pragma once

#include "input/source.h"
#include "support/output.h"

/* Whether a file that starts with these bytes is one. */
bool is_hp_file(struct evl_bytes start);

/*
 * A file that breaks the format ends the program with a message about `name`. One that is cut short
 * gets a warning, and gives a log with no end marker.
 */
void convert_hp_file(struct evl_source *source, const char *name, struct output *eventlog);
