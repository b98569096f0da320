/* Which events go to which outputs. */
#pragma once

#include <stdint.h>

/* `classes` has a bit for each that is on. 0 turns everything off but the probes. */
void evl_route_events(uint32_t classes, bool to_log, bool to_stderr);
