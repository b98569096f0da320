/* Stacks with weights, from a time profile or a heap census: what a flame graph is drawn from. */
#pragma once

#include "analysis/hotspots.h"
#include "export/input.h"

/* Its texts are valid UTF-8, with no control characters. */
struct frame {
    char *name;    /* Module.name, where the module is known */
    char *file;    /* null if it is not known */
    uint64_t line; /* 0 if it is not known */
};

struct profile_stack {
    GArray *frames;  /* their positions as uint32_t, the outermost first */
    uint64_t weight; /* in samples or bytes; 0 leaves it out */
};

struct profile {
    char *program;
    GArray *frames; /* struct frame */
    GArray *stacks; /* struct profile_stack */

    /* Of a time profile; the first is null for a census. A tick's `stack` is one of `stacks`. */
    struct hotspots *hotspots;
    uint64_t interval_ns; /* 0 if the log does not say */
    uint64_t duration_ns;

    uint64_t census_ns;
};

/* As in `hotspots`, samples of GC, IDLE and the like are no part of the program. */
[[nodiscard]] struct profile *time_profile(const struct input *input, bool has_built_ins);

/* For a second pass over the samples of time_profile(), whose stacks get the same numbers. */
[[nodiscard]] struct ticks *ticks_again(const struct input *input,
                                        void (*tell)(void *state, const struct tick *tick),
                                        void *state);

/* The census nearest to a time or, if that is null, the largest in the range. Null if none is. */
[[nodiscard]] struct profile *census_profile(const struct input *input, const uint64_t *at_ns);

void profile_free(struct profile *profile);

static inline const struct profile_stack *profile_stack(const struct profile *profile, size_t index)
{
    return &g_array_index(profile->stacks, struct profile_stack, index);
}

static inline const struct frame *profile_frame(const struct profile *profile, size_t index)
{
    return &g_array_index(profile->frames, struct frame, index);
}

static inline uint32_t stack_frame(const struct profile_stack *stack, size_t depth)
{
    return g_array_index(stack->frames, uint32_t, depth);
}

/* The formats. Only speedscope's keeps the order of the samples, which it reads again. */
void put_folded_stack(struct output *out, const struct profile *profile,
                      const struct profile_stack *stack);
void write_folded(struct output *out, const struct profile *profile, const struct input *input);
void write_pprof(struct output *out, const struct profile *profile, const struct input *input);
void write_speedscope(struct output *out, const struct profile *profile, const struct input *input);
