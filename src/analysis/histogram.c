#include "analysis/histogram.h"

#include "support/units.h"

void histogram_report(const struct histogram *histogram, struct table *table)
{
    ADD_COLUMNS(table, {"from_ns", "From"}, {"to_ns", "Below"}, {"count", "Count"}, {.title = ""},
                {"total_ns", "Total"}, {.title = ""});
    uint64_t highest_count = 0;
    uint64_t most_ns = 0;
    size_t first = HISTOGRAM_POWERS;
    size_t last = 0;
    for (size_t i = 0; i < HISTOGRAM_POWERS; i++) {
        highest_count = max_u64(highest_count, histogram->powers[i].count);
        most_ns = max_u64(most_ns, histogram->powers[i].total_ns);
        if (histogram->powers[i].count > 0) {
            first = min_u64(first, i);
            last = i;
        }
    }
    for (size_t i = first; i <= last; i++) {
        uint64_t from_ns = UINT64_C(1) << i;
        ADD_CELLS(table, duration_cell(i > 0 ? from_ns : 0),
                  duration_cell(add_capped(from_ns, from_ns)),
                  count_cell(histogram->powers[i].count),
                  bar_cell(share_of(histogram->powers[i].count, highest_count)),
                  duration_cell(histogram->powers[i].total_ns),
                  bar_cell(share_of(histogram->powers[i].total_ns, most_ns)));
    }
}
