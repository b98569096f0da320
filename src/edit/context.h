/* Finding the events that a cut needs beside those that its filter chose. */
#pragma once

#include "edit/keep.h"

/* The chosen events are marked already. This marks the rest. */
void mark_context(struct keep *keep, struct log *log);
