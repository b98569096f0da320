/*
 * In the program, an allocation succeeds or ends it with a message. Libraries cannot be left to
 * cope: GLib recurses until the stack overflows if it lacks the memory to complain, and libarchive
 * follows null pointers. So these stand in front of the allocator, for every library too.
 */
#include "support/limits.h"

#include <dlfcn.h>
#include <errno.h>

/* A sanitizer stands there itself. */
#if !__has_feature(address_sanitizer) && !__has_feature(thread_sanitizer)

#define STANDS_IN [[gnu::used, gnu::visibility("default")]]

/* Declare `next` as the allocator's own function. */
#define FIND_NEXT(function)                                                                        \
    static typeof(function) *_Atomic next;                                                         \
    if (UNLIKELY(!next))                                                                           \
    next = (typeof(function) *)dlsym(RTLD_NEXT, #function)

static void *checked(void *block, size_t size)
{
    if (UNLIKELY(!block) && size > 0)
        fail_for_memory();
    return block;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */

STANDS_IN void *malloc(size_t size)
{
    FIND_NEXT(malloc);
    return checked(next(size), size);
}

STANDS_IN void *calloc(size_t count, size_t size)
{
    FIND_NEXT(calloc);
    return checked(next(count, size), min_u64(count, size));
}

STANDS_IN void *realloc(void *block, size_t size)
{
    FIND_NEXT(realloc);
    return checked(next(block, size), size);
}

STANDS_IN int posix_memalign(void **block, size_t alignment, size_t size)
{
    FIND_NEXT(posix_memalign);
    int error = next(block, alignment, size);
    if (error == ENOMEM)
        fail_for_memory();
    return error;
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

#endif
