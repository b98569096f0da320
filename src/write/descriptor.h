/* Writing to a descriptor inside someone else's process, which must survive whatever happens. */
#pragma once

#include <evlog/fields.h>

/*
 * How many of the bytes were written. If that is not all, errno says why. A closed pipe or a limit
 * on file size raises no signal, and a descriptor that does not block is waited for.
 */
size_t evl_write_quietly(int fd, struct evl_bytes bytes);

/* Undo the last `size` bytes that were written. False if it is not a file. */
bool evl_take_back(int fd, size_t size);
