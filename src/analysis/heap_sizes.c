#include "analysis/heap_sizes.h"

const char *const SIZE_NAMES[SIZE_KIND_COUNT] = {
    [SIZE_HEAP] = "heap", [SIZE_BLOCKS] = "blocks", [SIZE_LIVE] = "live"};

enum size_kind size_kind_of(const struct heap_sample *sample)
{
    static const enum size_kind kinds[] = {
        [HEAP_LIVE] = SIZE_LIVE, [HEAP_BLOCKS] = SIZE_BLOCKS, [HEAP_SIZE] = SIZE_HEAP};
    return kinds[sample->kind];
}

static void on_heap_sample(void *state, const struct heap_sample *sample)
{
    struct heap_sizes *sizes = state;
    if (sample->kind == HEAP_ALLOCATED)
        return;
    struct band_size size = {size_kind_of(sample), sample->bytes};
    struct census census = {.time_ns = sizes->model->now_ns, .sizes = &size, .count = 1};
    trends_add_one(sizes->trends[size.band], census.time_ns, size.bytes);
    if (sizes->listener.tell)
        sizes->listener.tell(sizes->listener.state, &census);
}

static void on_finish(void *state)
{
    struct heap_sizes *sizes = state;
    for (size_t kind = 0; kind < SIZE_KIND_COUNT; kind++)
        trends_finish(sizes->trends[kind]);
}

struct heap_sizes *heap_sizes_new(struct model *model)
{
    static const struct observer observer = {.heap_sample = on_heap_sample, .finish = on_finish};
    struct heap_sizes *sizes = g_new0(struct heap_sizes, 1);
    sizes->model = model;
    for (size_t kind = 0; kind < SIZE_KIND_COUNT; kind++)
        sizes->trends[kind] = trends_new(model_span(model));
    model_observe(model, &observer, sizes);
    return sizes;
}

void heap_sizes_free(struct heap_sizes *sizes)
{
    for (size_t kind = 0; kind < SIZE_KIND_COUNT; kind++)
        trends_free(sizes->trends[kind]);
    g_free(sizes);
}
