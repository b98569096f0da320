/*
 * Minimum mutator utilisation: for each length of window, the least share of any such window that
 * pauses left to the program. Memory holds the pauses of the longest window.
 */
#pragma once

#include "analysis/report.h"
#include "model/facts.h"

enum { WINDOW_COUNT = 11 };

struct utilisation {
    struct range span;
    GArray *pauses;
    struct {
        guint first;        /* the first pause that reaches into the latest window */
        uint64_t paused_ns; /* the most in any window */
    } windows[WINDOW_COUNT];
};

struct utilisation utilisation_new(struct range span);
void utilisation_free(struct utilisation *utilisation);

/* Pauses come in the order of their ends. Time that two of them share counts once. */
void utilisation_add_pause(struct utilisation *utilisation, struct range pause);
struct table *utilisation_report(const struct utilisation *utilisation, struct report *report);
