#include "model/ticks.h"

#include <evlog/encoding.h>

static void call_stack_free(void *stack)
{
    g_ptr_array_unref(((struct call_stack *)stack)->sites);
    g_free(stack);
}

struct ticks *ticks_new(struct range range)
{
    struct ticks *ticks = g_new(struct ticks, 1);
    *ticks = (struct ticks){
        .range = range,
        .sites = sites_new(),
        .stacks = g_ptr_array_new_with_free_func(call_stack_free),
        .numbers = key_index_new(),
    };
    return ticks;
}

void ticks_free(struct ticks *ticks)
{
    g_clear_pointer(&ticks->messages, stack_messages_free);
    g_ptr_array_unref(ticks->stacks);
    key_index_free(&ticks->numbers);
    sites_free(ticks->sites);
    g_free(ticks);
}

struct lookup {
    struct ticks *ticks;
    stack_reader *read;
};

static void on_new_stack(void *state, struct key key)
{
    const struct lookup *lookup = state;
    struct call_stack *stack = g_new(struct call_stack, 1);
    *stack = (struct call_stack){.index = lookup->ticks->stacks->len, .sites = g_ptr_array_new()};
    lookup->read(lookup->ticks, key.bytes, stack);
    g_ptr_array_add(lookup->ticks->stacks, stack);
}

void ticks_flush(struct ticks *ticks, stack_reader *read)
{
    uint32_t stacks[KEY_BATCH_SIZE];
    size_t count = ticks->numbers.batch_size;
    key_index_answer(&ticks->numbers, stacks, on_new_stack, &(struct lookup){ticks, read});
    for (size_t i = 0; i < count; i++) {
        ticks->asked[i].stack = stacks[i];
        ticks->tell(ticks->state, &ticks->asked[i]);
    }
}

void ticks_add(struct ticks *ticks, struct tick tick, struct evl_bytes frames, stack_reader *read)
{
    ticks->seen++;
    if (!range_has(ticks->range, tick.time_ns))
        return;
    ticks->asked[ticks->numbers.batch_size] = tick;
    key_index_ask(&ticks->numbers, frames, true);
    if (ticks->numbers.batch_size == KEY_BATCH_SIZE)
        ticks_flush(ticks, read);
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

static void on_finish(void *ticks)
{
    ticks_flush(ticks, list_cost_centres);
}

static const enum evl_id EVENT_IDS[] = {EVL_PROF_BEGIN, EVL_PROF_SAMPLE_COST_CENTRE};

const struct observer COST_CENTRE_TICK_OBSERVER = {
    .event = on_event,
    .event_ids = EVENT_IDS,
    .event_id_count = COUNT_OF(EVENT_IDS),
    .finish = on_finish,
};
