#include "sql/reading.h"

static void end_input(struct table_reading *reading)
{
    struct scan *scan = g_steal_pointer(&reading->scan);
    if (reading->has_warned && !*reading->has_warned)
        *reading->has_warned = warn_if_not_recorded(scan);
    scan_end(scan);
}

const struct row *reading_next(struct table_reading *reading)
{
    for (; reading->position < reading->input_count; reading->position++) {
        if (UNLIKELY(!reading->scan)) {
            if (reading->skips && reading->skips[reading->position])
                continue;
            reading->scan =
                scan_begin(reading->relation, &reading->inputs[reading->position], reading->wanted);
        }
        const struct row *row = scan_next(reading->scan);
        if (LIKELY(row))
            return row;
        end_input(reading);
    }
    return nullptr;
}

void reading_end(struct table_reading *reading)
{
    g_clear_pointer(&reading->scan, scan_end);
    g_clear_pointer(&reading->skips, g_free);
}
