/* What particular writers got wrong or did differently. The bytes decide, never the version. */
#pragma once

#include "read/header.h"

/* Given a type's declaration and the rest of its header, fill in how it is to be read. */
void evl_interpret_type(struct evl_type *type, const struct evl_header *header);

/*
 * The true size of an IPE event's payload, which runtimes have stated one too long, one too short
 * and modulo 65536. `available` starts at the payload. If the answer is more than its size, more
 * bytes are needed; `is_all` says that there are none.
 */
size_t evl_ipe_size(struct evl_bytes available, size_t stated, bool is_all);
