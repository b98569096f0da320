#include "edit/shifts.h"

/* Shifting by whole steps leaves real addresses and OS thread ids legible in the low bits. */
static const struct {
    const char *name;
    uint64_t largest;
    uint64_t step;
} SPACES[SPACE_TIME] = {
    [SPACE_THREAD] = {"threads", UINT32_MAX - 1, 1},
    [SPACE_CAP] = {"caps", EVL_NO_CAP - 1, 1},
    [SPACE_CAPSET] = {"capsets", UINT32_MAX, 1},
    [SPACE_TASK] = {"tasks", UINT64_MAX, UINT64_C(1) << 48},
    [SPACE_OS_THREAD] = {"OS threads", UINT64_MAX, UINT64_C(1) << 32},
    [SPACE_COST_CENTRE] = {"cost centres", UINT32_MAX, 1},
    [SPACE_ADDRESS] = {"addresses", UINT64_MAX, UINT64_C(1) << 48},
    [SPACE_STRING] = {"interned strings", UINT32_MAX, 1},
    [SPACE_SPARK] = {"sparks", UINT32_MAX, 1},
    [SPACE_PROCESS] = {"processes", UINT32_MAX, 1},
    [SPACE_MACHINE] = {"machines", UINT16_MAX, 1},
    [SPACE_PERF] = {"perf events", UINT32_MAX, 1},
};

/* The least shift that lifts `range` above `taken`. False if that would pass the largest id. */
static bool shift_above(struct id_range range, uint64_t taken, enum id_space space, uint64_t *shift)
{
    uint64_t step = SPACES[space].step;
    uint64_t most;
    return !ckd_add(shift, (taken - range.least) / step * step, step) &&
           !ckd_add(&most, range.most, *shift) && most <= SPACES[space].largest;
}

static void shift_space(struct shifted_log *logs, size_t count, enum id_space space)
{
    struct id_range taken = {UINT64_MAX, 0};
    for (struct shifted_log *log = logs; log < logs + count; log++) {
        struct id_range range = log->survey.ranges[space];
        if (id_range_is_empty(range))
            continue;
        bool overlaps = range.least <= taken.most && range.most >= taken.least;
        if (overlaps && !shift_above(range, taken.most, space, &log->shifts[space]))
            fail("%s: there are no ids left for its %s\nMerge fewer logs, or leave this one out.",
                 log->log->name, SPACES[space].name);
        id_range_add(&taken, range.least + log->shifts[space]);
        id_range_add(&taken, range.most + log->shifts[space]);
    }
}

void shift_ids_apart(struct shifted_log *logs, size_t count)
{
    for (enum id_space space = SPACE_NONE + 1; space < SPACE_TIME; space++)
        shift_space(logs, count, space);
}

void align_clocks(struct shifted_log *logs, size_t count)
{
    const struct survey *first = nullptr;
    for (const struct shifted_log *log = logs; log < logs + count; log++) {
        if (!log->survey.has_wall_clock)
            print_warning("%s has no wall-clock time, so its times are left as they are\n"
                          "Use --no-align to leave those of every log.",
                          log->log->name);
        else if (!first || log->survey.zero_unix_ns < first->zero_unix_ns)
            first = &log->survey;
    }
    for (struct shifted_log *log = logs; first && log < logs + count; log++) {
        if (!log->survey.has_wall_clock)
            continue;
        wide_ns shift = log->survey.zero_unix_ns - first->zero_unix_ns;
        if (shift + log->survey.ranges[SPACE_TIME].most > UINT64_MAX)
            fail("%s: its wall-clock time is too far from the other logs'\nUse --no-align.",
                 log->log->name);
        log->shifts[SPACE_TIME] = (uint64_t)shift;
    }
}
