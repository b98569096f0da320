/* The part of a heap profile that an export wants. */
#pragma once

#include "export/input.h"
#include "select/censuses.h"

/*
 * The whole censuses in the input's range or, if `at_ns` is not null, the one nearest to it, with
 * their bands named as `heap` names them. Null if there are none.
 */
[[nodiscard]] struct heap_profile *
read_named_bands(const struct input *input, const uint64_t *at_ns, struct census_extent *extent);
