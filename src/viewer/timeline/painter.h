/* What turns the model's facts into a layer's tracks. The same code paints the index and detail. */
#pragma once

#include "model/checkpoint.h"
#include "model/spans.h"
#include "viewer/timeline/layer.h"

/* What the user chose to see. */
struct subject {
    struct span_prefixes prefixes; /* for spans */
    uint32_t thread;
    const char *group; /* valid UTF-8 */
};

struct easel {
    struct model *model;
    struct layer *layer;
    const struct subject *subject;

    /* It gives the labels that the model lacks; may be null. */
    struct evl_bytes (*label_of)(void *labels, uint32_t thread);
    void *labels;

    bool is_done; /* set by a painter that needs no more events */
};

struct painter {
    bool needs_whole_checkpoint;
    /* Observe the model. The easel outlives the result. */
    void *(*start)(struct easel *easel);
    void (*free)(void *state);
};

extern const struct painter CAP_PAINTER;    /* paint_caps.c */
extern const struct painter MEMORY_PAINTER; /* paint_memory.c */
extern const struct painter SPAN_PAINTER;   /* paint_spans.c */
extern const struct painter THREAD_PAINTER; /* paint_threads.c */
extern const struct painter GROUP_PAINTER;  /* paint_threads.c */
