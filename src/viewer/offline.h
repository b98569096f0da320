/* The page as one file: it holds, packed, the answers that the server would give. */
#pragma once

#include "analysis/report.h"
#include "support/output.h"
#include "viewer/trace.h"

struct offline_request {
    struct trace *trace; /* that is built */
    const char *name;
    const struct report *comparison; /* may be null */
    uint64_t most_bytes;
};

/*
 * The result is 0, or the size that it takes at least if that is too much, and then nothing is put.
 */
uint64_t put_offline_report(struct output *out, const struct offline_request *request);
