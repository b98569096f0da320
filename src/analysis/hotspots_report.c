#include "analysis/hotspots_report.h"

#include "analysis/call_tree.h"
#include "support/units.h"

/* Deeper levels of the tree start again at the left, after their depth. */
enum { DEEPEST_INDENT = 20 };

static struct cell time_cell(const struct hotspots *hotspots, uint64_t ticks)
{
    uint64_t interval_ns = hotspots->ticks->interval_ns;
    uint64_t ns;
    return known_if(interval_ns > 0,
                    duration_cell(ckd_mul(&ns, ticks, interval_ns) ? UINT64_MAX : ns));
}

static void add_spot_columns(struct table *table, const char *label_title)
{
    ADD_COLUMNS(table, {"label", label_title},
                {.key = "module", .title = "Module", .hide_zeros = true}, {"location"},
                {.title = "Source", .hide_zeros = true});
}

static void add_spot_cells(struct table *table, const struct spot *spot)
{
    const struct site *site = spot->site;
    ADD_CELLS(table, text_cell(spot->label), text_cell(site->fields[SITE_MODULE]),
              text_cell(site->fields[SITE_LOCATION]), text_cell(site_short_location(site)));
}

static void add_tick_cells(struct table *table, const struct hotspots *hotspots, uint64_t ticks,
                           uint64_t whole)
{
    ADD_CELLS(table, count_cell(ticks), share_cell(share_of(ticks, whole)),
              time_cell(hotspots, ticks));
}

static void add_self_and_total_columns(struct table *table, const char *time_title)
{
    ADD_COLUMNS(table, {"self_ticks"}, {"self_share", "Self"},
                {.key = "self_ns", .title = time_title, .hide_zeros = true}, {"total_ticks"},
                {"total_share", "Total"},
                {.key = "total_ns", .title = time_title, .hide_zeros = true});
}

static void report_whole(const struct hotspots *hotspots, struct hotspots_layout layout,
                         struct report *report)
{
    const struct ticks *ticks = hotspots->ticks;
    bool is_recorded = ticks->seen > 0;
    uint64_t all_ticks = hotspots->program_ticks + hotspots->built_in_ticks;
    const char *source = layout.is_from_stack_profiler ? "ghc-stack-profiler" : "cost-centres";
    struct table *record =
        report_add_record(report, nullptr, is_recorded ? "Time profile" : nullptr);
    record_add(record, "source", nullptr, known_if(is_recorded, string_cell(source)));
    record_add(record, "interval_ns", nullptr, time_cell(hotspots, 1));
    record_add(record, "ticks", nullptr, known_if(is_recorded, count_cell(all_ticks)));
    record_add(record, "program_ticks", nullptr,
               known_if(is_recorded, count_cell(hotspots->program_ticks)));

    g_autoptr(GString) line = g_string_new(format_count(all_ticks).text);
    if (layout.is_from_stack_profiler)
        g_string_append(line, ", by ghc-stack-profiler");
    else if (ticks->interval_ns > 0)
        g_string_append_printf(line, ", one for each cap every %s",
                               format_duration(ticks->interval_ns).text);
    record_add(record, nullptr, "Samples", string_cell(line->str));
    if (hotspots->built_in_ticks > 0)
        record_add(record, nullptr, "In the program",
                   string_cell(report_format(report, "%s; its shares below are of these",
                                             format_count(hotspots->program_ticks).text)));
}

static void report_flat(const struct hotspots *hotspots, struct hotspots_layout layout,
                        struct report *report)
{
    if (hotspots->ticks->seen == 0) {
        struct table *table = report_add_table(report, "cost_centres", "Time profile");
        table->absent = report_not_recorded(report, EVL_CLASS_TIME_PROFILE);
        if (layout.is_from_stack_profiler)
            table->absent = "not recorded (needs ghc-stack-profiler in the program, and +RTS -l)";
        return;
    }
    struct table *table =
        report_add_table(report, "cost_centres", layout.hides_flat_table ? nullptr : "Hotspots");
    add_self_and_total_columns(table, "Time");
    add_spot_columns(table, "Name");
    g_autoptr(GArray) ranked = hotspots_ranked(hotspots, layout.ranking);
    for (size_t i = 0; i < min_u64(ranked->len, layout.rows); i++) {
        const struct spot *spot = g_array_index(ranked, struct spot_share, i).spot;
        add_tick_cells(table, hotspots, spot->self_ticks, hotspots->program_ticks);
        add_tick_cells(table, hotspots, spot->total_ticks, hotspots->program_ticks);
        add_spot_cells(table, spot);
    }
    table->omitted_rows = sub_capped(ranked->len, layout.rows);
}

static char *indented_label(const struct call_node *node)
{
    const char *label = (const char *)node->spot->label.data;
    int indent = (int)(node->depth % DEEPEST_INDENT);
    if (node->depth < DEEPEST_INDENT)
        return g_strdup_printf("%*s%s", indent, "", label);
    return g_strdup_printf("%*s[%zu] %s", indent, "", node->depth, label);
}

static void report_tree(const struct hotspots *hotspots, size_t rows, struct report *report)
{
    struct table *table = report_add_table(report, "tree", "Call tree");
    add_self_and_total_columns(table, nullptr);
    ADD_COLUMNS(table, {"depth"}, {.title = "Name"});
    add_spot_columns(table, nullptr);
    g_autoptr(GArray) nodes = call_tree(hotspots, rows, &table->omitted_rows);
    for (guint i = 0; i < nodes->len; i++) {
        const struct call_node *node = &g_array_index(nodes, struct call_node, i);
        add_tick_cells(table, hotspots, node->self_ticks, hotspots->program_ticks);
        add_tick_cells(table, hotspots, node->total_ticks, hotspots->program_ticks);
        g_autofree char *label = indented_label(node);
        ADD_CELLS(table, count_cell(node->depth), string_cell(label));
        add_spot_cells(table, node->spot);
    }
}

static void report_neighbours(const struct hotspots *hotspots, struct hotspots_layout layout,
                              enum neighbour neighbour, struct table *table)
{
    ADD_COLUMNS(table, {"ticks", "Samples"}, {"share", "Share"},
                {.key = "time_ns", .title = "Time", .hide_zeros = true});
    add_spot_columns(table, "Name");
    g_autoptr(GArray) shares = hotspots_neighbours(hotspots, layout.callers_of, neighbour);
    for (size_t i = 0; i < min_u64(shares->len, layout.rows); i++) {
        struct spot_share share = g_array_index(shares, struct spot_share, i);
        add_tick_cells(table, hotspots, share.ticks, hotspots->program_ticks);
        add_spot_cells(table, share.spot);
    }
    table->omitted_rows = sub_capped(shares->len, layout.rows);
}

static void report_callers(const struct hotspots *hotspots, struct hotspots_layout layout,
                           struct report *report)
{
    const char *name = layout.callers_of;
    report_neighbours(hotspots, layout, NEIGHBOUR_SELF,
                      report_add_table(report, "named", report_format(report, "Inside %s", name)));
    report_neighbours(hotspots, layout, NEIGHBOUR_CALLER,
                      report_add_table(report, "callers", "Called by"));
    report_neighbours(hotspots, layout, NEIGHBOUR_CALLEE,
                      report_add_table(report, "callees", "Calls"));
}

static void report_built_ins(const struct hotspots *hotspots, struct report *report)
{
    struct table *table = report_add_table(report, "built_ins", "Outside the program");
    ADD_COLUMNS(table, {"label", "Name"}, {"ticks", "Samples"}, {"share", "Of all"},
                {.key = "time_ns", .title = "Time", .hide_zeros = true});
    g_autoptr(GArray) ranked = hotspots_ranked(hotspots, RANK_BUILT_INS);
    for (guint i = 0; i < ranked->len; i++) {
        struct spot_share share = g_array_index(ranked, struct spot_share, i);
        ADD_CELLS(table, text_cell(share.spot->label));
        add_tick_cells(table, hotspots, share.ticks,
                       hotspots->program_ticks + hotspots->built_in_ticks);
    }
}

static void add_notes(const struct hotspots *hotspots, struct report *report)
{
    size_t undefined = 0;
    for (guint i = 0; i < hotspots->spots.items->len; i++) {
        const struct spot *spot = hotspots->spots.items->pdata[i];
        undefined += !spot->site->is_defined && spot->total_ticks > 0;
    }
    bool has_addresses = g_hash_table_size(hotspots->ticks->sites->by_id[SITE_INFO_TABLE]) > 0;
    if (undefined > 0)
        report_add_note(report, "The log does not define %s of the frames, which keep their ids.%s",
                        format_count(undefined).text,
                        has_addresses ? " To name addresses, build with -finfo-table-map." : "");
    if (hotspots->truncated_ticks > 0)
        report_add_note(report,
                        "In %s of the samples the stack is 255 deep, the most that is logged. "
                        "Their outer callers may be missing.",
                        format_count(hotspots->truncated_ticks).text);
    if (hotspots->ticks->malformed > 0)
        report_add_note(report,
                        "Skipped %s of the messages of ghc-stack-profiler, which are not in the "
                        "format of its version 0.4.",
                        format_count(hotspots->ticks->malformed).text);
    if (hotspots->ticks->seen > 0 && hotspots->program_ticks + hotspots->built_in_ticks == 0)
        report_add_note(report, "None of the log's %s samples is in the chosen range and caps.",
                        format_count(hotspots->ticks->seen).text);
}

void hotspots_report(const struct hotspots *hotspots, struct hotspots_layout layout,
                     struct report *report)
{
    report_whole(hotspots, layout, report);
    report_flat(hotspots, layout, report);
    guint first_detail = report->tables->len;
    if (layout.tree_rows > 0)
        report_tree(hotspots, layout.tree_rows, report);
    if (layout.callers_of)
        report_callers(hotspots, layout, report);
    report_built_ins(hotspots, report);
    add_notes(hotspots, report);

    /* Without a profile the other tables are unknown too, but text need not say so again. */
    const char *absent = report_table(report, "cost_centres")->absent;
    for (guint i = first_detail; absent && i < report->tables->len; i++) {
        struct table *table = report->tables->pdata[i];
        table->absent = absent;
        table->title = nullptr;
    }
}
