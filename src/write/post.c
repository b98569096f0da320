/* The way of every event that the inline functions leave to the library. */
#include "write/post.h"

#include "write/buffers.h"
#include "write/failure.h"
#include "write/lines.h"
#include "write/probes.h"

#include <errno.h>

static_assert(EVL_CLASS_COUNT <= 32, "classes are kept as the bits of a uint32_t");

struct evl_posting_state evl_posting;

static uint32_t logged_classes;

void evl_route_events(uint32_t classes, bool to_log, bool to_stderr)
{
    uint32_t logged = to_log ? classes : 0;
    __atomic_store_n(&logged_classes, logged, __ATOMIC_RELAXED);
    __atomic_store_n(&evl_posting.inline_classes, to_stderr ? 0 : logged, __ATOMIC_RELAXED);
    __atomic_store_n(&evl_posting.classes, classes, __ATOMIC_RELAXED);
}

void evl_post_values(uint16_t cap, enum evl_id id, const struct evl_value *values)
{
    const struct evl_schema *schema = evl_schema_of(id);
    if (!schema || (schema->home != EVL_HOME_CAP && schema->home != EVL_HOME_GLOBAL)) {
        evl_count_loss(EVL_LOSS_MISPLACED, 1);
        return;
    }
    /* A trace point may stand between a system call and the host's look at errno. */
    int host_errno = errno;
    if (evl_attached_probes() > 0)
        evl_fire_probe(cap, id, values);
    if (evl_class_is_in(&logged_classes, schema->event_class))
        evl_buffers_append(cap, schema, values);
    if (evl_class_is_in(&evl_posting.classes, schema->event_class))
        evl_lines_print(cap, schema, values);
    errno = host_errno;
}
