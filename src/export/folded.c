/* Folded stacks, as flamegraph.pl reads them: a line of "outer;inner weight" for each. */
#include "export/profile.h"

void put_folded_stack(struct output *out, const struct profile *profile,
                      const struct profile_stack *stack)
{
    for (size_t depth = 0; depth < stack->frames->len; depth++) {
        if (depth > 0)
            put_char(out, ';');
        /* The format has no escapes. */
        for (const char *c = profile_frame(profile, stack_frame(stack, depth))->name; *c; c++)
            put_char(out, (char)(*c == ';' ? ':' : *c));
    }
}

void write_folded(struct output *out, const struct profile *profile, const struct input *)
{
    for (guint i = 0; i < profile->stacks->len; i++) {
        const struct profile_stack *stack = profile_stack(profile, i);
        if (stack->weight == 0)
            continue;
        put_folded_stack(out, profile, stack);
        put_char(out, ' ');
        put_decimal(out, stack->weight);
        put_char(out, '\n');
    }
}
