#include "analysis/hotspots.h"

#include "support/output.h"

static void on_tick(void *state, const struct tick *tick)
{
    struct hotspots *hotspots = state;
    if (hotspots->caps && !g_hash_table_contains(hotspots->caps, id_key(tick->cap)))
        return;
    if (tick->stack >= hotspots->counts->len)
        g_array_set_size(hotspots->counts, tick->stack + 1);
    g_array_index(hotspots->counts, uint64_t, tick->stack)++;
}

struct hotspots *hotspots_new(struct range range, GHashTable *caps)
{
    struct hotspots *hotspots = g_new(struct hotspots, 1);
    *hotspots = (struct hotspots){
        .ticks = ticks_new(range),
        .caps = caps,
        .counts = g_array_new(false, true, sizeof(uint64_t)),
        .stacks = g_array_new(false, false, sizeof(struct weighted_stack)),
        .spots = named_table_new(sizeof(struct spot), nullptr),
    };
    hotspots->ticks->tell = on_tick;
    hotspots->ticks->state = hotspots;
    return hotspots;
}

void hotspots_free(struct hotspots *hotspots)
{
    ticks_free(hotspots->ticks);
    g_array_unref(hotspots->counts);
    g_array_unref(hotspots->stacks);
    named_table_free(&hotspots->spots);
    g_free((void *)hotspots->spot_of_site);
    g_free(hotspots);
}

static struct spot *spot_for(struct named_table *spots, const struct site *site)
{
    /* An info table's own name, such as sat_s1x_info, says less than the binding that it is in. */
    struct evl_bytes label =
        site->fields[site->fields[SITE_BINDING].data ? SITE_BINDING : SITE_NAME];
    struct evl_bytes parts[] = {label, site->fields[SITE_MODULE], site->fields[SITE_LOCATION]};
    struct output key = output_to_memory();
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        put_bytes(&key, parts[i]);
        put_char(&key, '\0');
    }
    struct spot *spot = named_table_get(spots, output_bytes(&key));
    output_close(&key);
    if (!spot->site) {
        spot->label = label;
        spot->site = site;
        spot->index = spots->items->len - 1;
        spot->is_built_in = site_is_built_in(site);
    }
    return spot;
}

/* Lets each spot count once for each stack. `last_stacks` has a 0 for each spot at the start. */
static bool is_first_time(uint32_t *last_stacks, const struct spot *spot,
                          const struct call_stack *stack)
{
    bool is_first = last_stacks[spot->index] != stack->index + 1;
    last_stacks[spot->index] = stack->index + 1;
    return is_first;
}

static void charge(struct hotspots *hotspots, struct weighted_stack weighted, uint32_t *last_stacks)
{
    const struct call_stack *stack = weighted.stack;
    struct spot *innermost = spot_at(hotspots, stack, stack->sites->len - 1);
    innermost->self_ticks += weighted.ticks;
    if (innermost->is_built_in) {
        hotspots->built_in_ticks += weighted.ticks;
        return;
    }
    g_array_append_val(hotspots->stacks, weighted);
    hotspots->program_ticks += weighted.ticks;
    hotspots->truncated_ticks += stack->is_truncated ? weighted.ticks : 0;
    for (size_t depth = 0; depth < stack->sites->len; depth++) {
        struct spot *spot = spot_at(hotspots, stack, depth);
        if (is_first_time(last_stacks, spot, stack))
            spot->total_ticks += weighted.ticks;
    }
}

void hotspots_finish(struct hotspots *hotspots)
{
    const GPtrArray *sites = hotspots->ticks->sites->all;
    hotspots->spot_of_site = g_new(struct spot *, sites->len);
    for (guint i = 0; i < sites->len; i++)
        hotspots->spot_of_site[i] = spot_for(&hotspots->spots, sites->pdata[i]);

    g_autofree uint32_t *last_stacks = g_new0(uint32_t, hotspots->spots.items->len);
    for (guint i = 0; i < hotspots->counts->len; i++) {
        struct weighted_stack weighted = {hotspots->ticks->stacks.items->pdata[i],
                                          g_array_index(hotspots->counts, uint64_t, i)};
        if (weighted.ticks > 0)
            charge(hotspots, weighted, last_stacks);
    }
}

bool spot_is_named(const struct spot *spot, const char *name)
{
    struct evl_bytes wanted = bytes_of(name);
    struct evl_bytes module = spot->site->fields[SITE_MODULE];
    if (bytes_equal(wanted, spot->label))
        return true;
    return module.data && bytes_start_with(wanted, module) && name[module.size] == '.' &&
           bytes_equal(bytes_after(wanted, module.size + 1), spot->label);
}

static int compare_shares(const void *a, const void *b)
{
    const struct spot_share *left = a;
    const struct spot_share *right = b;
    if (left->ticks != right->ticks)
        return compare_u64(right->ticks, left->ticks);
    if (left->spot->total_ticks != right->spot->total_ticks)
        return compare_u64(right->spot->total_ticks, left->spot->total_ticks);
    /* Spots are numbered from the outside in, so a caller comes before what it calls. */
    return compare_u64(left->spot->index, right->spot->index);
}

GArray *hotspots_ranked(const struct hotspots *hotspots, enum spot_ranking ranking)
{
    GArray *shares = g_array_new(false, false, sizeof(struct spot_share));
    for (guint i = 0; i < hotspots->spots.items->len; i++) {
        const struct spot *spot = hotspots->spots.items->pdata[i];
        struct spot_share share = {spot,
                                   ranking == RANK_BY_TOTAL ? spot->total_ticks : spot->self_ticks};
        uint64_t ticks = spot->is_built_in ? spot->self_ticks : spot->total_ticks;
        if (spot->is_built_in == (ranking == RANK_BUILT_INS) && ticks > 0)
            g_array_append_val(shares, share);
    }
    g_array_sort(shares, compare_shares);
    return shares;
}

GArray *hotspots_neighbours(const struct hotspots *hotspots, const char *name,
                            enum neighbour neighbour)
{
    const GPtrArray *spots = hotspots->spots.items;
    g_autofree uint32_t *last_stacks = g_new0(uint32_t, spots->len);
    g_autofree uint64_t *ticks = g_new0(uint64_t, spots->len);
    for (guint i = 0; i < hotspots->stacks->len; i++) {
        struct weighted_stack weighted = g_array_index(hotspots->stacks, struct weighted_stack, i);
        const struct call_stack *stack = weighted.stack;
        for (int64_t depth = 0; depth < stack->sites->len; depth++) {
            int64_t next = depth + neighbour;
            if (next < 0 || next >= stack->sites->len ||
                !spot_is_named(spot_at(hotspots, stack, (size_t)depth), name))
                continue;
            const struct spot *spot = spot_at(hotspots, stack, (size_t)next);
            if (is_first_time(last_stacks, spot, stack))
                ticks[spot->index] += weighted.ticks;
        }
    }

    GArray *shares = g_array_new(false, false, sizeof(struct spot_share));
    for (guint i = 0; i < spots->len; i++) {
        struct spot_share share = {spots->pdata[i], ticks[i]};
        if (share.ticks > 0)
            g_array_append_val(shares, share);
    }
    g_array_sort(shares, compare_shares);
    return shares;
}
