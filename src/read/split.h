/*
 * Indexing the second half of a large file on a second thread. That thread looks for a block as if
 * after damage. Its work is used only if the scanner, coming from the start, arrives at that very
 * block, and the rest has no header and no problem. Otherwise the scanner goes on by itself, so
 * the index is always the one that a single scan gives.
 */
#pragma once

#include "read/index.h"

struct evl_split;

/* For an index that has begun. Null if it would not pay, or cannot be done. */
[[nodiscard]] struct evl_split *evl_split_begin(struct evl_index *index);

/* In place of evl_index_extend(), until the result is not EVL_OK. `split` may be null. */
[[nodiscard]] enum evl_status evl_split_extend(struct evl_split *split, struct evl_index *index);

void evl_split_free(struct evl_split *split);
