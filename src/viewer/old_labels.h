/* The labels that a model lacks because it began at a checkpoint which was not whole. */
#pragma once

#include "viewer/trace.h"

struct old_labels;

/* For a model that begins at the start of this segment. */
[[nodiscard]] struct old_labels *old_labels_new(struct reading *reading, size_t segment);
void old_labels_free(struct old_labels *labels);

/* Null if the thread has none, or it was not found. Its state is a struct old_labels. */
struct evl_bytes old_label_of(void *state, uint32_t thread);
