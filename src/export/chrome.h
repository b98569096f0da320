/* The Trace Event format, which Perfetto, chrome://tracing and speedscope read. */
#pragma once

#include "export/input.h"

void write_chrome_trace(struct output *out, const struct input *input);
