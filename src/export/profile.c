#include "export/profile.h"

#include "analysis/hotspots_report.h"
#include "export/censuses.h"
#include "support/text.h"

static void clear_frame(void *item)
{
    struct frame *frame = item;
    g_free(frame->name);
    g_free(frame->file);
}

static void clear_stack(void *stack)
{
    g_array_unref(((struct profile_stack *)stack)->frames);
}

static char *program_of(const struct input *input)
{
    struct pass pass = pass_begin_with(input->log, EVL_PROGRAM_ARGS);
    const struct evl_event *event = pass_next(&pass);
    struct evl_bytes program = bytes_of(input->name);
    if (event) {
        struct evl_bytes arguments = evl_decode_program_args(event).strings;
        evl_next_string(&arguments, &program);
    }
    char *name = text_for_terminal(program);
    pass_end(&pass);
    return name;
}

static struct profile *profile_new(const struct input *input)
{
    struct profile *profile = g_new(struct profile, 1);
    *profile = (struct profile){
        .program = program_of(input),
        .frames = g_array_new(false, false, sizeof(struct frame)),
        .stacks = g_array_new(false, false, sizeof(struct profile_stack)),
    };
    g_array_set_clear_func(profile->frames, clear_frame);
    g_array_set_clear_func(profile->stacks, clear_stack);
    return profile;
}

void profile_free(struct profile *profile)
{
    g_clear_pointer(&profile->hotspots, hotspots_free);
    g_array_unref(profile->frames);
    g_array_unref(profile->stacks);
    g_free(profile->program);
    g_free(profile);
}

/* GHC writes Map.hs:12:1-30 or Map.hs:(12,1)-(14,30), and <built-in> or the like for no place. */
static void locate(struct frame *frame, struct evl_bytes location)
{
    g_autofree char *text = text_for_terminal(location);
    for (const char *colon = strchr(text, ':'); colon; colon = strchr(colon + 1, ':')) {
        const char *line = colon + 1 + (colon[1] == '(');
        if (g_ascii_isdigit(*line)) {
            frame->file = g_strndup(text, (size_t)(colon - text));
            frame->line = min_u64(g_ascii_strtoull(line, nullptr, 10), INT32_MAX);
            return;
        }
    }
}

/* `site` may be null. The result is the frame's position. */
static uint32_t add_frame(struct profile *profile, struct evl_bytes label, const struct site *site)
{
    struct output name = output_to_memory();
    struct evl_bytes module = site ? site->fields[SITE_MODULE] : (struct evl_bytes){};
    if (module.data && !site_is_built_in(site) && !bytes_equal(module, label)) {
        put_for_terminal(&name, module);
        put_char(&name, '.');
    }
    put_for_terminal(&name, label.size > 0 ? label : bytes_of("(no name)"));
    struct frame frame = {.name = output_to_string(&name)};
    if (site)
        locate(&frame, site->fields[SITE_LOCATION]);
    g_array_append_val(profile->frames, frame);
    return profile->frames->len - 1;
}

/* The result is its frames, to be appended to. */
static GArray *add_stack(struct profile *profile, uint64_t weight)
{
    struct profile_stack stack = {g_array_new(false, false, sizeof(uint32_t)), weight};
    g_array_append_val(profile->stacks, stack);
    return stack.frames;
}

static void warn_of_caveats(const struct input *input, const struct hotspots *hotspots)
{
    struct report *report = report_new();
    hotspots_report(hotspots, (struct hotspots_layout){}, report);
    input_warn_of_notes(input, report);
    report_free(report);
}

struct profile *time_profile(const struct input *input, bool has_built_ins)
{
    struct range range = input->filter.range;
    struct hotspots *hotspots = hotspots_new(range, input->filter.caps);
    read_ticks(input->log, hotspots->ticks, input->tick_source);
    hotspots_finish(hotspots);
    warn_of_caveats(input, hotspots);

    struct profile *profile = profile_new(input);
    profile->hotspots = hotspots;
    profile->interval_ns = hotspots->ticks->interval_ns;
    profile->duration_ns = range_clamp(range, input->log->index.latest_ns) -
                           range_clamp(range, input->log->index.earliest_ns);
    for (guint i = 0; i < hotspots->spots.items->len; i++) {
        const struct spot *spot = hotspots->spots.items->pdata[i];
        add_frame(profile, spot->label, spot->site);
    }
    const GPtrArray *stacks = hotspots->ticks->stacks.items;
    for (guint i = 0; i < stacks->len; i++) {
        const struct call_stack *stack = stacks->pdata[i];
        bool counts =
            i < hotspots->counts->len &&
            (has_built_ins || !spot_at(hotspots, stack, stack->sites->len - 1)->is_built_in);
        GArray *frames =
            add_stack(profile, counts ? g_array_index(hotspots->counts, uint64_t, i) : 0);
        for (size_t depth = 0; depth < stack->sites->len; depth++)
            g_array_append_vals(frames, &spot_at(hotspots, stack, depth)->index, 1);
    }
    return profile;
}

struct ticks *ticks_again(const struct input *input,
                          void (*tell)(void *state, const struct tick *tick), void *state)
{
    struct ticks *ticks = ticks_new(input->filter.range);
    ticks->tell = tell;
    ticks->state = state;
    return ticks;
}

/* If a band has cost centres, they are its stack. Each site's frame has the site's index. */
static void add_band(struct profile *profile, const struct heap_profile *heap, uint32_t number)
{
    struct sites *sites = heap->censuses->sites;
    const struct band *band = heap->censuses->bands->pdata[number];
    const struct named_band *named =
        heap->bands->named.items->pdata[g_array_index(heap->bands->numbers, uint32_t, number)];
    GArray *frames = add_stack(profile, named->trend.last_bytes);
    if (!band->is_stack) {
        uint32_t frame = add_frame(profile, named->name, band->site);
        g_array_append_val(frames, frame);
        return;
    }
    g_array_append_val(frames, sites->root->index);
    for (size_t i = evl_stack_depth(band->key); i-- > 0;)
        g_array_append_val(frames,
                           sites_get(sites, SITE_COST_CENTRE, evl_stack_at(band->key, i))->index);
}

struct profile *census_profile(const struct input *input, const uint64_t *at_ns)
{
    struct census_extent extent;
    struct heap_profile *heap = read_named_bands(input, at_ns, &extent);
    if (heap && !at_ns) {
        uint64_t peak_ns = heap->whole.peak_ns;
        heap_profile_free(heap);
        heap = read_named_bands(input, &peak_ns, &extent);
    }
    if (!heap)
        return nullptr;

    struct profile *profile = profile_new(input);
    profile->census_ns = heap->total->last_ns;
    const GPtrArray *sites = heap->censuses->sites->all;
    for (guint i = 0; i < sites->len; i++) {
        const struct site *site = sites->pdata[i];
        add_frame(profile, site->fields[SITE_NAME], site);
    }
    for (guint i = 0; i < heap->censuses->bands->len; i++)
        add_band(profile, heap, i);
    heap_profile_free(heap);
    return profile;
}
