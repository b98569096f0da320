#include "analysis/call_tree.h"

struct branch {
    struct evl_bytes key; /* its parent and its spot */
    struct call_node node;
    struct branch *parent;
    struct branch *first_child, *next_sibling; /* of those that are kept */
};

static void add_stack(struct named_table *branches, const struct hotspots *hotspots,
                      struct weighted_stack weighted, struct branch *top)
{
    struct branch *branch = top;
    for (size_t depth = 0; depth < weighted.stack->sites->len; depth++) {
        const struct spot *spot = spot_at(hotspots, weighted.stack, depth);
        struct branch *parent = branch;
        const void *key[] = {parent, spot};
        branch = named_table_get(branches, (struct evl_bytes){(const uint8_t *)key, sizeof key});
        branch->parent = parent;
        branch->node.spot = spot;
        branch->node.depth = depth;
        branch->node.total_ticks += weighted.ticks;
    }
    branch->node.self_ticks += weighted.ticks;
}

static int compare_branches(const void *a, const void *b)
{
    return compare_u64((*(const struct branch *const *)b)->node.total_ticks,
                       (*(const struct branch *const *)a)->node.total_ticks);
}

/* The next in a walk that takes each branch before its children; null at the end. */
static const struct branch *branch_after(const struct branch *branch)
{
    if (branch->first_child)
        return branch->first_child;
    while (branch && !branch->next_sibling)
        branch = branch->parent;
    return branch ? branch->next_sibling : nullptr;
}

GArray *call_tree(const struct hotspots *hotspots, size_t most, uint64_t *omitted)
{
    struct branch top = {};
    struct named_table branches = named_table_new(sizeof(struct branch), nullptr);
    for (guint i = 0; i < hotspots->stacks->len; i++)
        add_stack(&branches, hotspots, g_array_index(hotspots->stacks, struct weighted_stack, i),
                  &top);

    /* The sort is stable, so a parent stays ahead of a child with the same total. */
    g_ptr_array_sort(branches.items, compare_branches);
    size_t kept = min_u64(most, branches.items->len);
    *omitted = branches.items->len - kept;
    for (size_t i = kept; i-- > 0;) {
        struct branch *branch = branches.items->pdata[i];
        branch->next_sibling = branch->parent->first_child;
        branch->parent->first_child = branch;
    }

    GArray *nodes = g_array_new(false, false, sizeof(struct call_node));
    for (const struct branch *branch = branch_after(&top); branch; branch = branch_after(branch))
        g_array_append_val(nodes, branch->node);
    named_table_free(&branches);
    return nodes;
}
