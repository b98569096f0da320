/* The events that say which process a log is of. */
#pragma once

#include <evlog/writer.h>

/* Null members are not posted. */
struct evl_identity {
    struct evl_bytes runtime, arguments, environment;
};

/* False if memory has run out, and then there is nothing to free. */
[[nodiscard]] bool evl_identity_copy(struct evl_identity *identity,
                                     const struct evl_process *process);
void evl_identity_free(struct evl_identity *identity);

/* The pids and the time are those of now, so they are right in the child of a fork too. */
void evl_identity_post(const struct evl_identity *identity);
