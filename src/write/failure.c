#include "write/failure.h"

#include <inttypes.h>
#include <stdatomic.h>

static thread_local struct evl_error last_error;

static atomic_uint_least64_t lost_events[EVL_LOSS_COUNT];
static atomic_bool was_refused;
static atomic_int refusal_errno;

struct evl_error *evl_new_error(void)
{
    last_error.status = EVL_OK;
    return &last_error;
}

const char *evl_trace_error(void)
{
    return last_error.text;
}

void evl_count_loss(enum evl_loss reason, uint64_t events)
{
    lost_events[reason] += events;
}

void evl_note_refusal(int error_number)
{
    refusal_errno = error_number;
    was_refused = true;
}

void evl_forget_losses(void)
{
    for (size_t reason = 0; reason < EVL_LOSS_COUNT; reason++)
        lost_events[reason] = 0;
    was_refused = false;
}

uint64_t evl_trace_lost(enum evl_loss reason)
{
    return reason < EVL_LOSS_COUNT ? lost_events[reason] : 0;
}

enum evl_status evl_loss_status(void)
{
    uint64_t oversized = lost_events[EVL_LOSS_OVERSIZED];
    uint64_t misplaced = lost_events[EVL_LOSS_MISPLACED];
    if (was_refused) {
        int error_number = refusal_errno;
        return evl_fail(evl_new_error(), EVL_ERROR_LOSS,
                        "part of the log, with %" PRIu64 " events, could not be written: %s",
                        evl_trace_lost(EVL_LOSS_UNWRITTEN),
                        error_number ? strerror(error_number) : "the sink refused it");
    }
    if (oversized > 0)
        return evl_fail(evl_new_error(), EVL_ERROR_LOSS,
                        "%" PRIu64 " events were dropped for their size; keep payloads to %d bytes",
                        oversized, EVL_MAX_PAYLOAD_SIZE);
    if (misplaced > 0)
        return evl_fail(evl_new_error(), EVL_ERROR_LOSS,
                        "%" PRIu64 " events were dropped for an unknown cap or type; "
                        "call evl_cap_add() before posting on a cap",
                        misplaced);
    return EVL_OK;
}
