#include "analysis/site_cells.h"

#include <inttypes.h>

void add_site_columns(struct table *table)
{
    ADD_COLUMNS(table, {"address"}, {"name"}, {"closure_type"}, {"type"}, {"label"}, {"module"},
                {"location"});
}

void add_site_cells(struct table *table, const struct site *site)
{
    /* As text, since a JavaScript number would round it. */
    g_autofree char *address =
        site && site->kind == SITE_INFO_TABLE ? g_strdup_printf("0x%" PRIx64, site->id) : nullptr;
    ADD_CELLS(table, string_cell(address));
    for (size_t field = 0; field < SITE_FIELD_COUNT; field++) {
        bool is_known = site && site->is_defined;
        ADD_CELLS(table, text_cell(is_known ? site->fields[field] : (struct evl_bytes){}));
    }
}

struct table *add_source_table(struct report *report, const char *row_title)
{
    struct table *table = report_add_table(report, nullptr, "Where they come from");
    ADD_COLUMNS(table, {.title = row_title}, {.title = "Closure", .hide_zeros = true},
                {.title = "Type", .hide_zeros = true}, {.title = "In", .hide_zeros = true},
                {.title = "Source", .hide_zeros = true});
    return table;
}

/* Such as Data.Map.insert, or as much of it as is known. */
static char *qualified_binding(const struct site *site)
{
    const char *module = (const char *)site->fields[SITE_MODULE].data;
    const char *binding = (const char *)site->fields[SITE_BINDING].data;
    if (module && binding)
        return g_strconcat(module, ".", binding, nullptr);
    return g_strdup(module ? module : binding);
}

void add_source_row(struct table *table, struct evl_bytes name, const struct site *site)
{
    if (!site || !site->is_defined)
        return;
    g_autofree char *binding = qualified_binding(site);
    ADD_CELLS(table, text_cell(name), text_cell(site->fields[SITE_CLOSURE_TYPE]),
              text_cell(site->fields[SITE_TYPE]), string_cell(binding),
              text_cell(site_short_location(site)));
}
