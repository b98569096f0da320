/* A log as a list of events that can be rearranged, and then written with sound framing. */
#pragma once

#include "support/containers.h"
#include "support/output.h"

#include <evlog/evlog.h>

struct part {
    uint64_t time_ns;
    uint16_t wire_id, cap;
    struct evl_bytes payload;
};

struct log_parts {
    GArray *types; /* of struct evl_type */
    GArray *parts;
    GStringChunk *bytes;
};

/* With whatever can be read of `bytes`, which may be nothing. */
struct log_parts log_parts_of(struct evl_bytes bytes);
void log_parts_free(struct log_parts *log);

/* An event in today's layout. Its type is declared, if it is new. */
struct part new_part(struct log_parts *log, enum evl_id id, uint64_t time_ns, uint16_t cap,
                     const struct evl_value values[EVL_MAX_FIELDS]);

/* A payload is cut or padded to its declared size. */
void put_log_parts(struct output *out, const struct log_parts *log, bool has_end);
