#include "export/profile.h"
#include "export/scan.h"

static const struct attribute SAMPLE_ATTRIBUTES[] = {
    LOG_ATTRIBUTE,
    {"time_ns", TYPE_INTEGER, "When it was taken"},
    {"cap", TYPE_INTEGER, .has_few_values = true},
    {"interval_ns", TYPE_INTEGER, "The time that it stands for", true},
    {"name", TYPE_TEXT, "Of the innermost frame"},
    {"module", TYPE_TEXT, "The same"},
    {"location", TYPE_TEXT, "The same"},
    {"built_in", TYPE_BOOLEAN, "It is GC, IDLE or another of the runtime's own", true},
    {"stack", TYPE_TEXT, "Each frame as Module.name, the outermost first, with ; between them"},
};

/* What the samples of one stack share, in one place: following its pointers misses the cache. */
struct stack_columns {
    struct evl_bytes name, module, location, text;
    bool is_built_in;
};

struct sample_rows {
    struct profile *profile;
    struct ticks *ticks;
    struct stack_columns *stacks; /* by their index */
};

static struct stack_columns columns_of(const struct profile *profile, size_t index)
{
    const struct call_stack *stack = profile->hotspots->ticks->stacks.items->pdata[index];
    const struct spot *spot = spot_at(profile->hotspots, stack, stack->sites->len - 1);
    struct output text = output_to_memory();
    put_folded_stack(&text, profile, profile_stack(profile, index));
    return (struct stack_columns){spot->label, spot->site->fields[SITE_MODULE],
                                  spot->site->fields[SITE_LOCATION],
                                  bytes_of(output_to_string(&text)), spot->is_built_in};
}

static void on_tick(void *state, const struct tick *tick)
{
    struct scan *scan = state;
    const struct sample_rows *rows = scan->state;
    const struct stack_columns *stack = &rows->stacks[tick->stack];
    uint64_t interval_ns = rows->profile->interval_ns;
    ADD_ROW(scan, number_datum(tick->time_ns), number_datum(tick->cap),
            number_if(interval_ns > 0, interval_ns), text_datum(stack->name),
            text_datum(stack->module), text_datum(stack->location), flag_datum(stack->is_built_in),
            text_datum(stack->text));
}

static void begin(struct scan *scan)
{
    const struct input *input = scan->input;
    struct sample_rows *rows = g_new(struct sample_rows, 1);
    rows->profile = time_profile(input, true);
    rows->stacks = g_new(struct stack_columns, rows->profile->stacks->len);
    for (guint i = 0; i < rows->profile->stacks->len; i++)
        rows->stacks[i] = columns_of(rows->profile, i);
    rows->ticks = ticks_again(input, on_tick, scan);
    scan->state = rows;
    scan_feed_observer(scan, ALL_TIME, tick_observer(input->log, input->tick_source), rows->ticks);
}

static void end(struct scan *scan)
{
    struct sample_rows *rows = scan->state;
    for (guint i = 0; i < rows->profile->stacks->len; i++)
        bytes_free(rows->stacks[i].text);
    g_free(rows->stacks);
    ticks_free(rows->ticks);
    profile_free(rows->profile);
    g_free(rows);
}

const struct relation PROFILE_SAMPLES_RELATION = {
    .name = "profile_samples",
    .purpose = "Each sample of a time profile",
    ATTRIBUTES(SAMPLE_ATTRIBUTES),
    .recorded_by = EVL_CLASS_TIME_PROFILE,
    .begin = begin,
    .end = end,
};
