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

struct sample_rows {
    struct profile *profile;
    struct ticks *ticks;
    struct evl_bytes *stacks; /* as text, by their index */
};

static void on_tick(void *state, const struct tick *tick)
{
    struct scan *scan = state;
    const struct sample_rows *rows = scan->state;
    const struct hotspots *hotspots = rows->profile->hotspots;
    const struct call_stack *stack = hotspots->ticks->stacks.items->pdata[tick->stack];
    const struct spot *spot = spot_at(hotspots, stack, stack->sites->len - 1);
    struct evl_bytes *text = &rows->stacks[tick->stack];
    if (!text->data) {
        struct output out = output_to_memory();
        put_folded_stack(&out, rows->profile, profile_stack(rows->profile, tick->stack));
        *text = bytes_of(output_to_string(&out));
    }
    uint64_t interval_ns = rows->profile->interval_ns;
    ADD_ROW(scan, number_datum(tick->time_ns), number_datum(tick->cap),
            number_if(interval_ns > 0, interval_ns), text_datum(spot->label),
            text_datum(spot->site->fields[SITE_MODULE]),
            text_datum(spot->site->fields[SITE_LOCATION]), flag_datum(spot->is_built_in),
            text_datum(*text));
}

static void begin(struct scan *scan)
{
    const struct input *input = scan->input;
    struct sample_rows *rows = g_new(struct sample_rows, 1);
    rows->profile = time_profile(input, true);
    rows->stacks = g_new0(struct evl_bytes, rows->profile->stacks->len);
    rows->ticks = ticks_again(input, on_tick, scan);
    scan->state = rows;
    scan_feed_observer(scan, ALL_TIME, tick_observer(input->log, input->tick_source), rows->ticks);
}

static void end(struct scan *scan)
{
    struct sample_rows *rows = scan->state;
    for (guint i = 0; i < rows->profile->stacks->len; i++)
        bytes_free(rows->stacks[i]);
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
