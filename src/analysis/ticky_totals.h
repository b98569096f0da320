/* Each ticky counter's entries and allocation, against all that the program allocated. */
#pragma once

#include "analysis/report.h"
#include "model/model.h"
#include "model/ticky.h"

enum ticky_order : uint8_t { TICKY_BY_ALLOCATED, TICKY_BY_ENTRIES, TICKY_BY_CLOSURES };

struct ticky_totals {
    const struct model *model;
    struct ticky_counters *counters;
    GArray *counts; /* struct ticky_counts, by counter */
    struct ticky_counts all;

    bool knows_heap_allocation;
    uint64_t heap_allocated_bytes;
};

/* It observes the model for the heap's allocation. Its `counters` have to be fed as well. */
[[nodiscard]] struct ticky_totals *ticky_totals_new(struct model *model);
void ticky_totals_free(struct ticky_totals *totals);

void ticky_report(const struct ticky_totals *totals, enum ticky_order order, size_t rows,
                  struct report *report);
