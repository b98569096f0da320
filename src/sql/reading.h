/* The rows of one relation in several logs, one log after another. */
#pragma once

#include "export/scan.h"

struct table_reading {
    const struct relation *relation;
    const struct input *inputs;
    size_t input_count;
    struct evl_selection wanted;
    bool *skips;      /* by input; null skips none. The reading owns it */
    bool *has_warned; /* that the relation was not recorded; null never warns */

    size_t position; /* of the input that is being read */
    struct scan *scan;
};

/* Null at the end. The row lasts until the next call. */
const struct row *reading_next(struct table_reading *reading);
void reading_end(struct table_reading *reading);

/* SQLite joins the results of an OR by these, so a row has the same one in any reading. */
static inline int64_t reading_row_id(const struct table_reading *reading, const struct row *row)
{
    constexpr int bits_within_log = 44;
    return (int64_t)((reading->position << bits_within_log) + row->id);
}
