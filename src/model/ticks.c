#include "model/ticks.h"

#include <evlog/encoding.h>

static void clear_stack(void *stack)
{
    g_ptr_array_unref(((struct call_stack *)stack)->sites);
}

struct ticks *ticks_new(struct range range)
{
    struct ticks *ticks = g_new(struct ticks, 1);
    *ticks = (struct ticks){
        .range = range,
        .sites = sites_new(),
        .stacks = named_table_new(sizeof(struct call_stack), clear_stack),
    };
    return ticks;
}

void ticks_free(struct ticks *ticks)
{
    g_clear_pointer(&ticks->messages, stack_messages_free);
    named_table_free(&ticks->stacks);
    sites_free(ticks->sites);
    g_free(ticks);
}

void ticks_add(struct ticks *ticks, struct tick tick, struct evl_bytes frames, stack_reader *read)
{
    ticks->seen++;
    if (!range_has(ticks->range, tick.time_ns))
        return;
    struct call_stack *stack = named_table_get(&ticks->stacks, frames);
    if (UNLIKELY(!stack->sites)) {
        stack->index = ticks->stacks.items->len - 1;
        stack->sites = g_ptr_array_new();
        read(ticks, frames, stack);
    }
    tick.stack = stack->index;
    ticks->tell(ticks->state, &tick);
}

static void list_cost_centres(struct ticks *ticks, struct evl_bytes ids, struct call_stack *stack)
{
    size_t depth = evl_stack_depth(ids);
    stack->is_truncated = depth == EVL_MAX_STACK_DEPTH;
    g_ptr_array_add(stack->sites, ticks->sites->root);
    for (size_t i = depth; i-- > 0;)
        g_ptr_array_add(stack->sites,
                        sites_get(ticks->sites, SITE_COST_CENTRE, evl_stack_at(ids, i)));
}

static void on_event(void *state, const struct evl_event *event)
{
    struct ticks *ticks = state;
    if (event->id == EVL_PROF_BEGIN) {
        ticks->interval_ns = evl_decode_prof_begin(event).interval;
        return;
    }
    struct evl_prof_sample_cost_centre sample = evl_decode_prof_sample_cost_centre(event);
    ticks_add(ticks, (struct tick){event->time_ns, sample.cap}, sample.stack, list_cost_centres);
}

static const enum evl_id EVENT_IDS[] = {EVL_PROF_BEGIN, EVL_PROF_SAMPLE_COST_CENTRE};

const struct observer COST_CENTRE_TICK_OBSERVER = {
    .event = on_event,
    .event_ids = EVENT_IDS,
    .event_id_count = COUNT_OF(EVENT_IDS),
};
