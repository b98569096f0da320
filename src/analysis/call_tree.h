/* The stacks of a time profile, merged from the outside in: what a flame graph draws. */
#pragma once

#include "analysis/hotspots.h"

struct call_node {
    const struct spot *spot;
    size_t depth;
    uint64_t self_ticks, total_ticks;
};

/*
 * An array of the `most` heaviest nodes, which include each one's parent. Each is followed by its
 * children's subtrees, the heaviest first. `omitted` gets the number of the others.
 */
[[nodiscard]] GArray *call_tree(const struct hotspots *hotspots, size_t most, uint64_t *omitted);
