/* A log without its secrets. What is not understood is not kept, since it could hold anything. */
#pragma once

#include "log/log.h"
#include "support/output.h"

/* The log is a sorted one. */
void scrub_log(struct log *log, bool replaces_text, struct output *out);
