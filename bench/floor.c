/*
 * The floor for reading a log: map it, and step from each event to the next on one core. It checks
 * nothing and shares no code with the reader. It is only for sound logs from GHC 9.
 */
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>

enum { TAG = 4, HEAD = 10, VARIABLE = 0xffff, END = 0xffff, BLOCK_MARKER = 18 };

static size_t load16(const uint8_t *at)
{
    return ((size_t)at[0] << 8) | at[1];
}

static size_t load32(const uint8_t *at)
{
    return (load16(at) << 16) | load16(at + 2);
}

int main(int argc, char **argv)
{
    struct stat file;
    int fd = argc == 2 ? open(argv[1], O_RDONLY) : -1;
    if (fd < 0 || fstat(fd, &file) != 0)
        return 1;
    const uint8_t *at = mmap(nullptr, (size_t)file.st_size, PROT_READ, MAP_PRIVATE, fd, 0);
    if (at == MAP_FAILED)
        return 1;

    static uint16_t sizes[UINT16_MAX + 1];
    for (at += strlen("hdrbhetb"); memcmp(at, "etb", TAG) == 0; at += TAG) {
        sizes[load16(at + TAG)] = (uint16_t)load16(at + TAG + 2);
        at += TAG + (2 * sizeof(uint16_t));
        at += sizeof(uint32_t) + load32(at); /* the description */
        at += sizeof(uint32_t) + load32(at); /* the extension */
    }
    at += strlen("hetehdredatb");

    uint64_t events = 0;
    for (size_t id; (id = load16(at)) != END; events += id != BLOCK_MARKER)
        at += HEAD + (sizes[id] == VARIABLE ? sizeof(uint16_t) + load16(at + HEAD) : sizes[id]);
    printf("%" PRIu64 "\n", events);
    return 0;
}
