#include "analysis/utilisation.h"

#include "support/units.h"

static const uint64_t WINDOWS_NS[WINDOW_COUNT] = {
    100 * NS_PER_US, 300 * NS_PER_US, NS_PER_MS, 3 * NS_PER_MS, 10 * NS_PER_MS, 30 * NS_PER_MS,
    100 * NS_PER_MS, 300 * NS_PER_MS, NS_PER_S,  3 * NS_PER_S,  10 * NS_PER_S,
};

struct pause {
    uint64_t end_ns;
    uint64_t total_ns; /* of this pause and all before it */
};

struct utilisation utilisation_new(struct range span)
{
    struct utilisation utilisation = {span, g_array_new(false, false, sizeof(struct pause))};
    /* Each pause's length is its total less the one before, so there is always one before. */
    g_array_append_val(utilisation.pauses, ((struct pause){.end_ns = span.from_ns}));
    for (size_t i = 0; i < WINDOW_COUNT; i++)
        utilisation.windows[i].first = 1;
    return utilisation;
}

void utilisation_free(struct utilisation *utilisation)
{
    g_array_unref(utilisation->pauses);
}

static void forget_old_pauses(struct utilisation *utilisation)
{
    guint unneeded = utilisation->windows[WINDOW_COUNT - 1].first - 1;
    if (unneeded <= utilisation->pauses->len / 2)
        return;
    g_array_remove_range(utilisation->pauses, 0, unneeded);
    for (size_t i = 0; i < WINDOW_COUNT; i++)
        utilisation->windows[i].first -= unneeded;
}

void utilisation_add_pause(struct utilisation *utilisation, struct range pause)
{
    struct pause last =
        g_array_index(utilisation->pauses, struct pause, utilisation->pauses->len - 1);
    uint64_t end_ns = range_clamp(utilisation->span, pause.to_ns);
    uint64_t length = sub_capped(end_ns, max_u64(pause.from_ns, last.end_ns));
    if (length == 0)
        return;
    last = (struct pause){end_ns, last.total_ns + length};
    g_array_append_val(utilisation->pauses, last);

    /* A worst window can always be slid until it ends with a pause. */
    const struct pause *pauses = &g_array_index(utilisation->pauses, struct pause, 0);
    for (size_t i = 0; i < WINDOW_COUNT; i++) {
        uint64_t start_ns = sub_capped(end_ns, WINDOWS_NS[i]);
        const struct pause *first = pauses + utilisation->windows[i].first;
        while (first->end_ns <= start_ns)
            first++;
        uint64_t of_first = min_u64(first->total_ns - first[-1].total_ns, first->end_ns - start_ns);
        utilisation->windows[i].first = (guint)(first - pauses);
        utilisation->windows[i].paused_ns =
            max_u64(utilisation->windows[i].paused_ns, last.total_ns - first->total_ns + of_first);
    }
    forget_old_pauses(utilisation);
}

struct table *utilisation_report(const struct utilisation *utilisation, struct report *report)
{
    struct table *table = report_add_table(report, "utilisation", "Minimum mutator utilisation");
    table->note = "The least that pauses left to the program, in any window of that length.";
    ADD_COLUMNS(table, {"window_ns", "Window"}, {"utilisation", "Left"}, {.title = ""});
    for (size_t i = 0; i < WINDOW_COUNT && WINDOWS_NS[i] <= range_length(utilisation->span); i++) {
        double left = 1 - share_of(utilisation->windows[i].paused_ns, WINDOWS_NS[i]);
        ADD_CELLS(table, duration_cell(WINDOWS_NS[i]), share_cell(left), bar_cell(left));
    }
    return table;
}
