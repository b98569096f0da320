/* The page, which the build has embedded, with a policy that lets only its own script and style
 * run. */
#pragma once

#include "support/output.h"

void put_served_page(struct output *out);
const char *served_page_policy(void);

/* A page that can make no request. `data` is JSON in which "<" does not occur. */
void put_offline_page(struct output *out, struct evl_bytes data);
