/* Whole reads and writes, and temporary files. On failure each sets errno. */
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

[[nodiscard]] bool evl_write_all(int fd, const void *data, size_t size);

/* How many bytes were read, which is less than `size` only at the end of the file; or -1. */
[[nodiscard]] ssize_t evl_read_all_at(int fd, void *buffer, size_t size, uint64_t offset);

/* A file in $TMPDIR that has no name, and so vanishes with the process; or -1. */
[[nodiscard]] int evl_temporary_file(void);
