#include "select/ticky.h"

#include "log/passes.h"

struct ticky_totals *read_ticky(struct log *log, struct model *model)
{
    static const enum evl_id allocation_ids[] = {EVL_HEAP_ALLOCATED};
    struct ticky_totals *totals = ticky_totals_new(model);
    log_run_model_on(log, model, allocation_ids, COUNT_OF(allocation_ids));
    log_run_observer(log, ALL_TIME, &TICKY_OBSERVER, totals->counters);
    log_define_sites(log, totals->counters->sites);
    return totals;
}
