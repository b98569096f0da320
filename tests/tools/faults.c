/*
 * A library to preload, which makes one thing go wrong for the program. FAULT is its name, and
 * FAULT_AFTER is how many calls that it concerns go well first.
 *
 *   memory        That allocation fails, and all later ones.
 *   disk          That write to a file takes half of its bytes, and later ones find the disk full.
 *   read-only     Nothing can be created.
 *   interrupt     Ctrl-C comes just after that write to a file.
 *   shrink        The file FAULT_FILE loses its second half, just before that read.
 *
 * It makes the file FAULT_WITNESS when the fault strikes.
 */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define EXPORTED [[gnu::visibility("default")]]
#define REAL(function) ((typeof(function) *)dlsym(RTLD_NEXT, #function))

/* NOLINTBEGIN(bugprone-reserved-identifier, readability-inconsistent-declaration-parameter-name) */

/* dlsym() allocates, so it cannot find these. */
void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *block, size_t size);

static const char *fault; /* null while the libraries start up */
static atomic_long calls_left;

[[gnu::constructor]] static void read_environment(void)
{
    const char *count = getenv("FAULT_AFTER");
    calls_left = count ? strtol(count, nullptr, 10) : 0;
    fault = getenv("FAULT");
}

enum turn { BEFORE, NOW, AFTER };

static enum turn count_call(const char *name)
{
    long left = fault && strcmp(fault, name) == 0 ? calls_left-- : 1;
    if (left != 0)
        return left > 0 ? BEFORE : AFTER;
    const char *witness = getenv("FAULT_WITNESS");
    if (witness)
        close(creat(witness, 0600));
    return NOW;
}

static bool fails_with(int number, bool does_fail)
{
    if (does_fail)
        errno = number;
    return does_fail;
}

static bool lacks_memory(void)
{
    return fails_with(ENOMEM, count_call("memory") != BEFORE);
}

EXPORTED void *malloc(size_t size)
{
    return lacks_memory() ? nullptr : __libc_malloc(size);
}

EXPORTED void *calloc(size_t count, size_t size)
{
    return lacks_memory() ? nullptr : __libc_calloc(count, size);
}

EXPORTED void *realloc(void *block, size_t size)
{
    return lacks_memory() ? nullptr : __libc_realloc(block, size);
}

EXPORTED int posix_memalign(void **block, size_t alignment, size_t size)
{
    return lacks_memory() ? ENOMEM : REAL(posix_memalign)(block, alignment, size);
}

/* A negative offset is the file's own. */
static ssize_t write_at(int fd, const void *data, size_t size, off_t offset)
{
    struct stat file;
    bool is_file = fstat(fd, &file) == 0 && S_ISREG(file.st_mode);
    enum turn turn = is_file ? count_call("disk") : BEFORE;
    if (fails_with(ENOSPC, turn == AFTER || (turn == NOW && size < 2)))
        return -1;
    size /= turn == NOW ? 2 : 1;
    ssize_t written =
        offset < 0 ? REAL(write)(fd, data, size) : REAL(pwrite64)(fd, data, size, offset);
    if (is_file && count_call("interrupt") == NOW)
        kill(getpid(), SIGINT);
    return written;
}

EXPORTED ssize_t write(int fd, const void *data, size_t size)
{
    return write_at(fd, data, size, -1);
}

EXPORTED ssize_t pwrite64(int fd, const void *data, size_t size, off64_t offset)
{
    return write_at(fd, data, size, offset);
}

static void shrink_if_due(void)
{
    const char *path = getenv("FAULT_FILE");
    struct stat file;
    if (path && count_call("shrink") == NOW &&
        (stat(path, &file) != 0 || truncate(path, file.st_size / 2) != 0))
        abort();
}

EXPORTED ssize_t read(int fd, void *buffer, size_t size)
{
    shrink_if_due();
    return REAL(read)(fd, buffer, size);
}

EXPORTED ssize_t pread(int fd, void *buffer, size_t size, off_t offset)
{
    shrink_if_due();
    return REAL(pread)(fd, buffer, size, offset);
}

static bool cannot_create(void)
{
    return fails_with(EROFS, count_call("read-only") != BEFORE);
}

EXPORTED int open(const char *path, int flags, ...)
{
    va_list arguments;
    va_start(arguments, flags);
    mode_t mode = flags & O_CREAT ? va_arg(arguments, mode_t) : 0;
    va_end(arguments);
    return flags & O_CREAT && cannot_create() ? -1 : openat(AT_FDCWD, path, flags, mode);
}

EXPORTED [[gnu::alias("open")]] int open64(const char *path, int flags, ...);

EXPORTED int mkostemp(char *pattern, int flags)
{
    return cannot_create() ? -1 : REAL(mkostemp)(pattern, flags);
}

EXPORTED int mkdir(const char *path, mode_t mode)
{
    return cannot_create() ? -1 : mkdirat(AT_FDCWD, path, mode);
}

/* NOLINTEND(bugprone-reserved-identifier, readability-inconsistent-declaration-parameter-name) */
