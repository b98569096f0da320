/*
 * Scanning the second half of a large file on a second thread. That thread looks for a block as if
 * after damage. Its work is used only if the scanner, coming from the start, arrives at that very
 * block, and the rest has no header and no problem. Otherwise the scanner goes on by itself, so
 * the result is always the one that a single scan gives.
 */
#pragma once

#include "read/scanner.h"

struct evl_split;

/* Take some more of a scanner's events into a result. The status is the scanner's, or an error. */
typedef enum evl_status evl_scan_step(struct evl_scanner *scanner, void *result);

/* For a scanner that is past its header. Null if it would not pay, or cannot be done. */
[[nodiscard]] struct evl_split *evl_split_begin(struct evl_scanner *scanner, evl_scan_step *step,
                                                void *rest);

/* For when the scanner gives EVL_AGAIN. True if `rest` has all the rest, and the scan is over. */
[[nodiscard]] bool evl_split_join(struct evl_split *split, struct evl_scanner *scanner);

void evl_split_free(struct evl_split *split);
