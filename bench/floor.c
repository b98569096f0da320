/*
 * The floor for reading a log: step from each event to the next, on one core. It checks
 * nothing and shares no code with the reader. It is only for sound logs from GHC 9.
 */
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { TAG = 4, HEAD = 10, VARIABLE = 0xffff, BLOCK_MARKER = 18, WINDOW = 128 * 1024 };

static size_t load16(const uint8_t *at)
{
    return ((size_t)at[0] << 8) | at[1];
}

static size_t load32(const uint8_t *at)
{
    return (load16(at) << 16) | load16(at + 2);
}

/* The result is the header's size. */
static size_t read_sizes(const uint8_t *header, uint16_t *sizes)
{
    const uint8_t *at = header + strlen("hdrbhetb");
    for (; memcmp(at, "etb", TAG) == 0; at += TAG) {
        sizes[load16(at + TAG)] = (uint16_t)load16(at + TAG + 2);
        at += TAG + (2 * sizeof(uint16_t));
        at += sizeof(uint32_t) + load32(at); /* the description */
        at += sizeof(uint32_t) + load32(at); /* the extension */
    }
    return (size_t)(at - header) + strlen("hetehdredatb");
}

int main(int argc, char **argv)
{
    /* Copying into a window that stays in the cache is quicker than mapping the file. */
    static uint8_t window[WINDOW + HEAD + sizeof(uint16_t)];
    static uint16_t sizes[UINT16_MAX + 1];
    int fd = argc == 2 ? open(argv[1], O_RDONLY) : -1;
    if (fd < 0 || pread(fd, window, sizeof window, 0) <= 0)
        return 1;

    uint64_t events = 0;
    size_t offset = read_sizes(window, sizes);
    for (ssize_t got; (got = pread(fd, window, sizeof window, (off_t)offset)) >= HEAD;) {
        const uint8_t *at = window;
        const uint8_t *end = window + (got == sizeof window ? WINDOW : got - HEAD + 1);
        while (at < end) {
            size_t size = sizes[at[1]]; /* every id is below 256 */
            events += at[1] != BLOCK_MARKER;
            if (__builtin_expect_with_probability(size == VARIABLE, 0, 0.999))
                size = sizeof(uint16_t) + load16(at + HEAD);
            at += HEAD + size;
        }
        offset += (size_t)(at - window);
    }
    printf("%" PRIu64 "\n", events);
    return 0;
}
