/*
 * What a merge adds to each input's ids and times, so that they name one thing and share a clock.
 */
#pragma once

#include "edit/survey.h"

struct shifted_log {
    struct log *log;
    struct survey survey;
    uint64_t shifts[SPACE_COUNT];
};

/* The first log keeps its ids. If a space has no room for all, the program ends with a message. */
void shift_ids_apart(struct shifted_log *logs, size_t count);

/* The log that began first keeps its times, and so does one that does not say when it began. */
void align_clocks(struct shifted_log *logs, size_t count);
