#include "sql/functions.h"

#include "analysis/distribution.h"
#include "select/pattern.h"

struct percentile {
    struct distribution distribution;
    unsigned percent;
};

static bool is_within(sqlite3_value *value, int64_t least, int64_t most)
{
    return sqlite3_value_type(value) == SQLITE_INTEGER && sqlite3_value_int64(value) >= least &&
           sqlite3_value_int64(value) <= most;
}

static void percentile_step(sqlite3_context *context, int, sqlite3_value **values)
{
    if (sqlite3_value_type(values[0]) == SQLITE_NULL)
        return;
    if (!is_within(values[0], 0, INT64_MAX) || !is_within(values[1], 1, 100)) {
        sqlite3_result_error(context,
                             "percentile() takes integers that are not negative, and a whole "
                             "percent from 1 to 100, as in percentile(pause_ns, 99) / 1e6",
                             -1);
        return;
    }
    struct percentile *state = sqlite3_aggregate_context(context, sizeof *state);
    if (!state) {
        sqlite3_result_error_nomem(context);
        return;
    }
    state->percent = (unsigned)sqlite3_value_int(values[1]);
    distribution_add(&state->distribution, (uint64_t)sqlite3_value_int64(values[0]));
}

static void percentile_finish(sqlite3_context *context)
{
    struct percentile *state = sqlite3_aggregate_context(context, 0);
    if (!state)
        return;
    sqlite3_result_int64(context,
                         (int64_t)distribution_percentile(&state->distribution, state->percent));
    distribution_free(&state->distribution);
}

static void free_pattern(void *pattern)
{
    pattern_free(pattern);
}

/* `text REGEXP expression` calls this with the expression first. */
static void regexp(sqlite3_context *context, int, sqlite3_value **values)
{
    const char *expression = (const char *)sqlite3_value_text(values[0]);
    struct evl_bytes text = {.data = sqlite3_value_text(values[1])};
    text.size = (size_t)sqlite3_value_bytes(values[1]);
    if (!expression || !text.data)
        return;
    struct pattern *kept = sqlite3_get_auxdata(context, 0);
    struct pattern *pattern = kept ? kept : pattern_new(expression);
    sqlite3_result_int(context, pattern_matches(pattern, text));
    if (!kept)
        sqlite3_set_auxdata(context, 0, pattern, free_pattern);
}

void add_functions(sqlite3 *database)
{
    constexpr int flags = SQLITE_UTF8 | SQLITE_DETERMINISTIC;
    sqlite3_create_function(database, "percentile", 2, flags, nullptr, nullptr, percentile_step,
                            percentile_finish);
    sqlite3_create_function(database, "regexp", 2, flags, nullptr, regexp, nullptr, nullptr);
}
