/* The thread that flushes the buffers periodically. The caller keeps these calls apart. */
#pragma once

#include <evlog/writer.h>

[[nodiscard]] enum evl_status evl_flusher_start(uint64_t interval_ns);

/* It need not be running. */
void evl_flusher_stop(void);

/* In the child of a fork, which has no such thread. */
void evl_flusher_forget(void);
