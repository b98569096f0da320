#include "analysis/comparison.h"

#include "analysis/ranking.h"

#include <math.h>

struct figure_group {
    const char *key, *title;
    struct column figures[8]; /* each key is a path for report_find() */
};

static const struct figure_group FIGURES[] = {
    {"time",
     "Time",
     {{"elapsed_ns", "Elapsed"},
      {"caps", "Caps"},
      {"time.running_ns", "Running Haskell"},
      {"time.collecting_ns", "Collecting"},
      {"time.gc_wait_ns", "Waiting for GC"},
      {"time.idle_ns", "Idle"},
      {"time.parallelism", "Parallelism"}}},
    {"memory",
     "Memory",
     {{"allocated_bytes", "Allocated"},
      {"copied_bytes", "Copied in GC"},
      {"max_live_bytes", "Maximum live"},
      {"max_heap_bytes", "Largest heap"}}},
    {"pauses",
     "Pauses, from request to end",
     {{"pauses.all.count", "Count"},
      {"pauses.all.total_ns", "Total"},
      {"pauses.all.p50_ns", "p50"},
      {"pauses.all.p99_ns", "p99"},
      {"pauses.all.max_ns", "Longest"}}},
    {"sparks",
     "Sparks",
     {{"sparks.total", "Total"},
      {"sparks.converted", "Converted"},
      {"sparks.overflowed", "Overflowed"}}},
};

/* Tables whose rows are matched by their first column. The first figure ranks them. */
static const struct figure_group TABLES[] = {
    {"bands", "Heap bands", {{"peak_bytes", "Peak"}}},
    {"spans", "Spans", {{"total_ns", "Total"}, {"count", "Count"}, {"p99_ns", "p99"}}},
    {"groups",
     "Threads by label",
     {{"running_ns", "Running"}, {"threads", "Threads"}, {"runnable_ns", "Runnable"}}},
};

static bool is_nonzero(struct cell cell)
{
    return !cell.is_missing && cell_number(cell) != 0;
}

static struct cell change_between(struct cell old, struct cell new)
{
    bool is_known = !new.is_missing && !old.is_missing && (is_nonzero(old) || !is_nonzero(new));
    return known_if(is_known,
                    change_cell(is_nonzero(old) ? (cell_number(new) / cell_number(old)) - 1 : 0));
}

static void compare_figures(const struct figure_group *group, const struct report *old,
                            const struct report *new, struct report *comparison)
{
    struct table *table = report_add_table(comparison, group->key, nullptr);
    ADD_COLUMNS(table, {"figure"}, {.title = ""}, {"old", "Old"}, {"new", "New"},
                {"change", "Change"});
    for (const struct column *figure = group->figures; figure->key; figure++) {
        struct cell before = report_cell(old, figure->key);
        struct cell after = report_cell(new, figure->key);
        ADD_CELLS(table, string_cell(figure->key), string_cell(figure->title), before, after,
                  change_between(before, after));
        if (is_nonzero(before) || is_nonzero(after))
            table->title = group->title;
    }
}

/* A row of either run or both. A run that lacks it has SIZE_MAX, for which cells are missing. */
struct match {
    struct evl_bytes name;
    size_t rows[2];
    double difference;
};

static struct named_table match_rows(const struct table *const tables[2])
{
    struct named_table matches = named_table_new(sizeof(struct match), nullptr);
    for (size_t run = 0; run < 2; run++) {
        for (size_t row = 0; row < table_row_count(tables[run]); row++) {
            struct evl_bytes name = table_cell(tables[run], row, tables[run]->columns[0].key).text;
            struct match *match = named_table_find(&matches, name);
            if (!match) {
                match = named_table_get(&matches, name);
                match->rows[0] = match->rows[1] = SIZE_MAX;
            }
            match->rows[run] = row;
        }
    }
    return matches;
}

static int by_difference(const void *a, const void *b)
{
    double one = (*(struct match *const *)a)->difference;
    double other = (*(struct match *const *)b)->difference;
    return (other > one) - (other < one);
}

static void add_paired_columns(struct table *table, const struct figure_group *group)
{
    struct report *report = table->report;
    for (const struct column *figure = group->figures; figure->key; figure++) {
        ADD_COLUMNS(table,
                    {report_format(report, "old_%s", figure->key),
                     report_format(report, "%s, old", figure->title)},
                    {report_format(report, "new_%s", figure->key), "new"});
        if (figure == group->figures)
            ADD_COLUMNS(table, {"change", "Change"});
    }
}

static void compare_rows(const struct figure_group *group, const struct table *const tables[2],
                         size_t top, struct report *comparison)
{
    struct named_table matches = match_rows(tables);
    for (guint i = 0; i < matches.items->len; i++) {
        struct match *match = matches.items->pdata[i];
        const char *key = group->figures[0].key;
        match->difference = fabs(cell_number(table_cell(tables[1], match->rows[1], key)) -
                                 cell_number(table_cell(tables[0], match->rows[0], key)));
    }
    struct table *table = report_add_table(comparison, group->key, group->title);
    ADD_COLUMNS(table, tables[0]->columns[0]);
    add_paired_columns(table, group);

    size_t count = rank_pointers(matches.items, by_difference, top, table);
    for (size_t i = 0; i < count; i++) {
        const struct match *match = matches.items->pdata[i];
        ADD_CELLS(table, text_cell(match->name));
        for (const struct column *figure = group->figures; figure->key; figure++) {
            struct cell before = table_cell(tables[0], match->rows[0], figure->key);
            struct cell after = table_cell(tables[1], match->rows[1], figure->key);
            ADD_CELLS(table, before, after);
            if (figure == group->figures)
                ADD_CELLS(table, change_between(before, after));
        }
    }
    named_table_free(&matches);
}

static void compare_findings(const struct table *const tables[2], struct report *comparison)
{
    struct table *table = report_add_table(comparison, "findings", "Findings");
    ADD_COLUMNS(table, {"cause", "Cause"}, {"status", "Status"}, {"old_cost_ns", "Time, old", true},
                {"new_cost_ns", "Time, new", true}, {"old_cost_bytes", "Memory, old", true},
                {"new_cost_bytes", "Memory, new", true}, {"title", "What it is"});
    struct named_table matches = match_rows(tables);
    for (guint i = 0; i < matches.items->len; i++) {
        const struct match *match = matches.items->pdata[i];
        bool was_there = match->rows[0] != SIZE_MAX;
        bool is_there = match->rows[1] != SIZE_MAX;
        const char *if_there = was_there ? "remains" : "new";
        ADD_CELLS(table, text_cell(match->name), string_cell(is_there ? if_there : "gone"),
                  table_cell(tables[0], match->rows[0], "cost_ns"),
                  table_cell(tables[1], match->rows[1], "cost_ns"),
                  table_cell(tables[0], match->rows[0], "cost_bytes"),
                  table_cell(tables[1], match->rows[1], "cost_bytes"),
                  table_cell(tables[is_there], match->rows[is_there], "title"));
    }
    if (matches.items->len == 0)
        table->note = "Neither run has any.";
    named_table_free(&matches);
}

static void copy_notes(const struct report *from, const char *run, struct report *comparison)
{
    for (guint i = 0; i < from->notes->len; i++)
        report_add_note(comparison, "(%s) %s", run, (const char *)from->notes->pdata[i]);
}

void compare_reports(const struct report *old, const struct report *new, size_t top,
                     struct report *comparison)
{
    for (size_t i = 0; i < COUNT_OF(FIGURES); i++)
        compare_figures(&FIGURES[i], old, new, comparison);
    for (size_t i = 0; i < COUNT_OF(TABLES); i++) {
        const struct table *tables[] = {report_table(old, TABLES[i].key),
                                        report_table(new, TABLES[i].key)};
        compare_rows(&TABLES[i], tables, top, comparison);
    }
    const struct table *findings[] = {report_table(old, "findings"), report_table(new, "findings")};
    compare_findings(findings, comparison);
    copy_notes(old, "old", comparison);
    copy_notes(new, "new", comparison);
}
