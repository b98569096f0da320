#include "select/ticks.h"

#include "log/passes.h"

const struct observer *tick_observer(const struct log *log, enum tick_source source)
{
    bool has_cost_centres = evl_id_set_has(&log->index.ids, EVL_PROF_SAMPLE_COST_CENTRE);
    bool reads_messages = source == FROM_EITHER ? !has_cost_centres : source == FROM_STACK_PROFILER;
    return reads_messages ? &STACK_PROFILER_OBSERVER : &COST_CENTRE_TICK_OBSERVER;
}

bool read_ticks(struct log *log, struct ticks *ticks, enum tick_source source)
{
    const struct observer *observer = tick_observer(log, source);
    log_run_observer(log, ALL_TIME, observer, ticks);
    log_define_sites(log, ticks->sites);
    return observer == &STACK_PROFILER_OBSERVER &&
           (ticks->seen > 0 || source == FROM_STACK_PROFILER);
}
