/*
 * speedscope's own format: a profile for each cap, with its samples in time order. The file has
 * each cap's stacks and then their weights, so both are gathered in groups, which spill to disk.
 */
#include "export/profile.h"
#include "log/passes.h"
#include "render/groups.h"
#include "support/text.h"

#include <inttypes.h>

/* Samples of one stack that follow each other on a cap are written as one. */
struct track {
    uint32_t cap;
    uint32_t stack;
    uint64_t run_weight;
    uint64_t total_weight; /* of the runs before */
};

struct speedscope {
    const struct profile *profile;
    const struct filter *filter;
    struct groups *groups;
    GHashTable *tracks; /* by cap */
};

static struct output *stacks_of(const struct speedscope *file, const struct track *track)
{
    return groups_output(file->groups, 2 * (uint64_t)track->cap);
}

static struct output *weights_of(const struct speedscope *file, const struct track *track)
{
    return groups_output(file->groups, (2 * (uint64_t)track->cap) + 1);
}

static void end_run(const struct speedscope *file, struct track *track)
{
    const struct profile_stack *stack = profile_stack(file->profile, track->stack);
    bool is_first = track->total_weight == 0;
    struct output *out = stacks_of(file, track);
    put_string(out, is_first ? "\"samples\":[" : ",");
    for (size_t depth = 0; depth < stack->frames->len; depth++) {
        put_char(out, depth > 0 ? ',' : '[');
        put_decimal(out, stack_frame(stack, depth));
    }
    put_char(out, ']');

    out = weights_of(file, track);
    put_string(out, is_first ? "],\n\"weights\":[" : ",");
    put_decimal(out, track->run_weight);
    track->total_weight = add_capped(track->total_weight, track->run_weight);
    track->run_weight = 0;
}

static void on_tick(void *state, const struct tick *tick)
{
    const struct speedscope *file = state;
    if (!filter_has_cap(file->filter, tick->cap) ||
        profile_stack(file->profile, tick->stack)->weight == 0)
        return;
    struct track *track = g_hash_table_lookup(file->tracks, id_key(tick->cap));
    if (!track) {
        track = g_new0(struct track, 1);
        track->cap = tick->cap;
        g_hash_table_insert(file->tracks, id_key(tick->cap), track);
    } else if (track->stack != tick->stack) {
        end_run(file, track);
    }
    track->stack = tick->stack;
    track->run_weight = add_capped(track->run_weight, max_u64(file->profile->interval_ns, 1));
}

static void end_track(const struct speedscope *file, struct track *track, bool is_last)
{
    end_run(file, track);
    put_format(weights_of(file, track),
               "],\n\"type\":\"sampled\",\"name\":\"cap %" PRIu32 "\",\"unit\":\"%s\","
               "\"startValue\":0,\"endValue\":%" PRIu64 "}%s\n",
               track->cap, file->profile->interval_ns > 0 ? "nanoseconds" : "none",
               track->total_weight, is_last ? "" : ",");
}

static void open_profile(struct output *out, uint64_t key)
{
    if (key % 2 == 0)
        put_char(out, '{');
}

static int by_cap(const void *a, const void *b)
{
    return compare_u64(((const struct track *)a)->cap, ((const struct track *)b)->cap);
}

static void put_tracks(struct output *out, const struct profile *profile, const struct input *input)
{
    struct speedscope file = {profile, &input->filter, groups_new(),
                              g_hash_table_new_full(nullptr, nullptr, nullptr, g_free)};
    struct ticks *ticks = ticks_again(input, on_tick, &file);
    log_run_observer(input->log, ALL_TIME, tick_observer(input->log, input->tick_source), ticks);
    ticks_free(ticks);

    g_autoptr(GList) tracks = g_list_sort(g_hash_table_get_values(file.tracks), by_cap);
    for (const GList *link = tracks; link; link = link->next)
        end_track(&file, link->data, !link->next);
    groups_print(file.groups, out, open_profile);
    groups_free(file.groups);
    g_hash_table_unref(file.tracks);
}

static void put_frame(struct output *out, const struct frame *frame)
{
    put_string(out, "{\"name\":");
    put_json_string(out, bytes_of(frame->name));
    if (frame->file) {
        put_string(out, ",\"file\":");
        put_json_string(out, bytes_of(frame->file));
        put_format(out, ",\"line\":%" PRIu64, frame->line);
    }
    put_char(out, '}');
}

void write_speedscope(struct output *out, const struct profile *profile, const struct input *input)
{
    put_format(out,
               "{\"$schema\":\"https://www.speedscope.app/file-format-schema.json\",\n"
               "\"exporter\":\"evlog@%s\",\"activeProfileIndex\":0,\"name\":",
               evl_library_version());
    put_json_string(out, bytes_of(profile->program));
    put_string(out, ",\n\"shared\":{\"frames\":[");
    for (guint i = 0; i < profile->frames->len; i++) {
        put_string(out, i > 0 ? ",\n" : "\n");
        put_frame(out, profile_frame(profile, i));
    }
    put_string(out, "]},\n\"profiles\":[\n");
    put_tracks(out, profile, input);
    put_string(out, "]}\n");
}
