/* The model's state at one moment, from which another model can go on without the events before. */
#pragma once

#include "model/model.h"

struct checkpoint {
    uint64_t time_ns;        /* the events before this are in it */
    uint32_t highest_thread; /* no thread with a higher id has been seen */
    GStringChunk *texts;

    /* For spans.c. */
    GArray *spans;
    unsigned deepest_span;

    GArray *processes, *caps, *threads;
    uint64_t now_ns, next_loss_ns;
    uint32_t first_created, enabled_caps;
};

/* About how many bytes a whole checkpoint would take now. */
size_t checkpoint_estimate(const struct model *model);

/*
 * The model has been fed all the events before `time_ns`, and no others. A whole checkpoint has
 * every live thread and open span. Any other has just the threads that are running.
 */
[[nodiscard]] struct checkpoint *checkpoint_new(const struct model *model, uint64_t time_ns,
                                                bool is_whole);
void checkpoint_free(struct checkpoint *checkpoint);

/* A copy that lasts as long as the checkpoint. Null stays null. */
struct evl_bytes checkpoint_keep(struct checkpoint *checkpoint, struct evl_bytes text);

/* A thread's label; null if it had none, or the checkpoint does not have the thread. */
struct evl_bytes checkpoint_label(const struct checkpoint *checkpoint, uint32_t thread);

/*
 * For a model that has its observers, and has been fed nothing. Feed it from the checkpoint's time
 * on. Its figures are those of a model that began at the start, if its range begins no earlier.
 */
void model_resume(struct model *model, const struct checkpoint *checkpoint);
