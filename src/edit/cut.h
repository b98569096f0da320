/* A part of a log, as a log that stands alone. */
#pragma once

#include "select/filter.h"

/* The log is a sorted one. */
void cut_log(struct log *log, const struct filter *filter, struct output *out);

/* All the sound events of a sorted log, as they are, in a log that is complete. */
void rewrite_log(struct log *log, struct output *out);
