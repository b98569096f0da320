#include "survival.h"

#include "base/util.h"

#include <sanitizer/allocator_interface.h>
#include <sanitizer/lsan_interface.h>
#include <setjmp.h>
#include <signal.h>
#include <unistd.h>

enum { MOST_BLOCKS = 1 << 20, MOST_FILES = 64 };

/* Smaller blocks may have become a library's global state, so they have to stay. */
static constexpr size_t SMALLEST_BUFFER = 16 * KIB;

/* Commands take these over, and the fuzzer needs them. */
static const int STOP_SIGNALS[] = {SIGINT, SIGTERM, SIGABRT};

static thread_local bool is_working;
static jmp_buf way_out;
static int exit_code;

/* Their addresses are inverted, or LeakSanitizer would find every one of them here. */
static uintptr_t blocks[MOST_BLOCKS];
static size_t block_count;

static void note_block(const volatile void *block, size_t)
{
    if (is_working && block_count < MOST_BLOCKS)
        blocks[block_count++] = ~(uintptr_t)block;
}

static void ignore_release(const volatile void *)
{
}

[[gnu::constructor]] static void watch_allocations(void)
{
    __sanitizer_install_malloc_and_free_hooks(note_block, ignore_release);
}

static void abandon_blocks(void)
{
    for (size_t i = 0; i < block_count; i++) {
        void *block = (void *)~blocks[i]; /* NOLINT(performance-no-int-to-ptr) */
        if (!__sanitizer_get_ownership(block))
            continue;
        if (__sanitizer_get_allocated_size(block) >= SMALLEST_BUFFER)
            free(block);
        else
            __lsan_ignore_object(block);
    }
}

/* NOLINTBEGIN(bugprone-reserved-identifier, misc-use-internal-linkage): the linker's --wrap */
[[noreturn]] void __real_exit(int code);

[[noreturn]] void __wrap_exit(int code)
{
    if (!is_working)
        __real_exit(code);
    exit_code = code;
    longjmp(way_out, 1);
}
/* NOLINTEND(bugprone-reserved-identifier, misc-use-internal-linkage) */

int survive_exit(int (*work)(void *state), void *state)
{
    struct sigaction actions[COUNT_OF(STOP_SIGNALS)];
    for (size_t i = 0; i < COUNT_OF(STOP_SIGNALS); i++)
        sigaction(STOP_SIGNALS[i], nullptr, &actions[i]);
    int first_free_fd = dup(STDERR_FILENO);
    close(first_free_fd);

    block_count = 0;
    is_working = true;
    if (setjmp(way_out) == 0) {
        exit_code = work(state);
        is_working = false;
    } else {
        is_working = false;
        abandon_blocks();
        for (int fd = first_free_fd; fd < first_free_fd + MOST_FILES; fd++)
            close(fd);
    }
    for (size_t i = 0; i < COUNT_OF(STOP_SIGNALS); i++)
        sigaction(STOP_SIGNALS[i], &actions[i], nullptr);
    return exit_code;
}
