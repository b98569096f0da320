/* What the page needs first: whose log it is, its tracks, and how far the work on it has come. */
#pragma once

#include "support/output.h"
#include "viewer/trace.h"

struct status {
    const char *name;
    enum phase : uint8_t { PHASE_READING, PHASE_INDEXING, PHASE_READY, PHASE_FOLLOWING } phase;
    double share_read;   /* of the file, while it is being read */
    uint64_t generation; /* changes with the trace */
    struct trace *trace; /* may be null at first */
    const char *notice;  /* such as that the file has changed; may be null */
};

/* The members of an object, without its braces. */
void put_status(struct output *out, const struct status *status);
