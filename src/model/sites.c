#include "model/sites.h"

#include "support/limits.h"
#include "support/units.h"

#include <inttypes.h>

static const char BUILT_IN_LOCATION[] = "<built-in>";

/* GHC's numbering, to which new types have only been appended since info tables were logged. */
/* clang-format off */
static const char *const CLOSURE_TYPES[] = {
    "INVALID_OBJECT", "CONSTR", "CONSTR_1_0", "CONSTR_0_1", "CONSTR_2_0", "CONSTR_1_1",
    "CONSTR_0_2", "CONSTR_NOCAF", "FUN", "FUN_1_0", "FUN_0_1", "FUN_2_0", "FUN_1_1", "FUN_0_2",
    "FUN_STATIC", "THUNK", "THUNK_1_0", "THUNK_0_1", "THUNK_2_0", "THUNK_1_1", "THUNK_0_2",
    "THUNK_STATIC", "THUNK_SELECTOR", "BCO", "AP", "PAP", "AP_STACK", "IND", "IND_STATIC",
    "RET_BCO", "RET_SMALL", "RET_BIG", "RET_FUN", "UPDATE_FRAME", "CATCH_FRAME", "UNDERFLOW_FRAME",
    "STOP_FRAME", "BLOCKING_QUEUE", "BLACKHOLE", "MVAR_CLEAN", "MVAR_DIRTY", "TVAR", "ARR_WORDS",
    "MUT_ARR_PTRS_CLEAN", "MUT_ARR_PTRS_DIRTY", "MUT_ARR_PTRS_FROZEN_DIRTY",
    "MUT_ARR_PTRS_FROZEN_CLEAN", "MUT_VAR_CLEAN", "MUT_VAR_DIRTY", "WEAK", "PRIM", "MUT_PRIM",
    "TSO", "STACK", "TREC_CHUNK", "ATOMICALLY_FRAME", "CATCH_RETRY_FRAME", "CATCH_STM_FRAME",
    "WHITEHOLE", "SMALL_MUT_ARR_PTRS_CLEAN", "SMALL_MUT_ARR_PTRS_DIRTY",
    "SMALL_MUT_ARR_PTRS_FROZEN_DIRTY", "SMALL_MUT_ARR_PTRS_FROZEN_CLEAN", "COMPACT_NFDATA",
};
/* clang-format on */

struct sites *sites_new(void)
{
    struct sites *sites = g_new0(struct sites, 1);
    for (size_t kind = 0; kind < SITE_KIND_COUNT; kind++)
        sites->by_id[kind] = id_table_new(nullptr);
    sites->all = g_ptr_array_new_with_free_func(g_free);
    sites->texts = g_string_chunk_new(16 * KIB);

    sites->root = sites_add(sites, SITE_COST_CENTRE, 0);
    sites->root->is_defined = true;
    site_set(sites, sites->root, SITE_NAME, bytes_of("MAIN"));
    site_set(sites, sites->root, SITE_MODULE, bytes_of("MAIN"));
    site_set(sites, sites->root, SITE_LOCATION, bytes_of(BUILT_IN_LOCATION));
    return sites;
}

void sites_free(struct sites *sites)
{
    for (size_t kind = 0; kind < SITE_KIND_COUNT; kind++)
        g_hash_table_unref(sites->by_id[kind]);
    g_ptr_array_unref(sites->all);
    g_string_chunk_free(sites->texts);
    g_free(sites);
}

struct site *sites_add(struct sites *sites, enum site_kind kind, uint64_t id)
{
    check_limit(LIMIT_NAMES, sites->all->len + 1);
    struct site *site = g_new(struct site, 1);
    *site = (struct site){.kind = kind, .index = sites->all->len, .id = id};
    g_ptr_array_add(sites->all, site);
    g_autofree char *raw =
        g_strdup_printf(kind == SITE_INFO_TABLE ? "0x%" PRIx64 : "#%" PRIu64, id);
    site_set(sites, site, SITE_NAME, bytes_of(raw));
    return site;
}

struct site *sites_get(struct sites *sites, enum site_kind kind, uint64_t id)
{
    struct site *site = g_hash_table_lookup(sites->by_id[kind], id_key(id));
    if (!site) {
        site = sites_add(sites, kind, id);
        g_hash_table_insert(sites->by_id[kind], id_key(id), site);
    }
    return site;
}

void site_set(struct sites *sites, struct site *site, enum site_field field, struct evl_bytes text)
{
    if (text.size == 0)
        return;
    site->fields[field] = bytes_in_chunk(sites->texts, text);
}

struct evl_id_set sites_wanted_ids(const struct sites *sites)
{
    struct evl_id_set ids = {};
    if (g_hash_table_size(sites->by_id[SITE_COST_CENTRE]) > 0)
        evl_id_set_add(&ids, EVL_HEAP_PROF_COST_CENTRE);
    if (g_hash_table_size(sites->by_id[SITE_INFO_TABLE]) > 0)
        evl_id_set_add(&ids, EVL_IPE);
    return ids;
}

/* The site that a definition is to fill in; null if none asked for it, or it is a repeat. */
static struct site *claim(struct sites *sites, enum site_kind kind, uint64_t id)
{
    struct site *site = g_hash_table_lookup(sites->by_id[kind], id_key(id));
    if (!site || site->is_defined)
        return nullptr;
    site->is_defined = true;
    return site;
}

static void define_cost_centre(struct sites *sites, struct evl_heap_prof_cost_centre definition)
{
    struct site *site = claim(sites, SITE_COST_CENTRE, definition.cc);
    if (!site)
        return;
    site_set(sites, site, SITE_NAME, definition.label);
    site_set(sites, site, SITE_MODULE, definition.module);
    site_set(sites, site, SITE_LOCATION, definition.srcloc);
}

static void name_closure_type(struct site *site)
{
    const char *digits = (const char *)site->fields[SITE_CLOSURE_TYPE].data;
    uint64_t number;
    if (digits && parse_count(digits, &number) && number < COUNT_OF(CLOSURE_TYPES))
        site->fields[SITE_CLOSURE_TYPE] = bytes_of(CLOSURE_TYPES[number]);
}

static void define_info_table(struct sites *sites, struct evl_ipe definition)
{
    struct site *site = claim(sites, SITE_INFO_TABLE, definition.info);
    if (!site)
        return;
    site_set(sites, site, SITE_NAME, definition.name);
    site_set(sites, site, SITE_CLOSURE_TYPE, definition.closure_type);
    name_closure_type(site);
    site_set(sites, site, SITE_TYPE, definition.type);
    site_set(sites, site, SITE_BINDING, definition.label);
    site_set(sites, site, SITE_MODULE, definition.module);
    /* Newer runtimes join the file and the span, even when they know neither. */
    if (!bytes_equal(definition.srcloc, bytes_of(":")))
        site_set(sites, site, SITE_LOCATION, definition.srcloc);
}

void sites_define(struct sites *sites, const struct evl_event *event)
{
    if (event->id == EVL_HEAP_PROF_COST_CENTRE)
        define_cost_centre(sites, evl_decode_heap_prof_cost_centre(event));
    else if (event->id == EVL_IPE)
        define_info_table(sites, evl_decode_ipe(event));
}

bool site_is_built_in(const struct site *site)
{
    static const char *const names[] = {"GC",          "IDLE",      "SYSTEM", "PINNED",
                                        "OVERHEAD_of", "DONT_CARE", nullptr};
    /* A program is free to call a cost centre of its own GC. */
    return g_strv_contains(names, (const char *)site->fields[SITE_NAME].data) &&
           bytes_equal(site->fields[SITE_LOCATION], bytes_of(BUILT_IN_LOCATION));
}

struct evl_bytes site_short_location(const struct site *site)
{
    struct evl_bytes location = site->fields[SITE_LOCATION];
    const char *slash = location.data ? strrchr((const char *)location.data, '/') : nullptr;
    return slash ? bytes_of(slash + 1) : location;
}
