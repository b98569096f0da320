#include "support/output.h"

#include "base/file.h"
#include "support/message.h"
#include "support/packer.h"

#include <errno.h>
#include <stdio.h>

static constexpr size_t FD_BUFFER_SIZE = 128 * KIB;
static constexpr size_t FIRST_MEMORY_SIZE = 128;

/* clang-format off */
#define THEN_1(s) s "0" s "1" s "2" s "3" s "4" s "5" s "6" s "7" s "8" s "9"
#define THEN_2(s) THEN_1(s "0") THEN_1(s "1") THEN_1(s "2") THEN_1(s "3") THEN_1(s "4") \
                  THEN_1(s "5") THEN_1(s "6") THEN_1(s "7") THEN_1(s "8") THEN_1(s "9")
#define THEN_3(s) THEN_2(s "0") THEN_2(s "1") THEN_2(s "2") THEN_2(s "3") THEN_2(s "4") \
                  THEN_2(s "5") THEN_2(s "6") THEN_2(s "7") THEN_2(s "8") THEN_2(s "9")
/* The spaces are for write_digits(), which copies four bytes even for one digit. */
const char FOUR_DIGITS[] = THEN_3("0") THEN_3("1") THEN_3("2") THEN_3("3") THEN_3("4")
                           THEN_3("5") THEN_3("6") THEN_3("7") THEN_3("8") THEN_3("9") "  ";
/* clang-format on */

static struct output output_new(size_t size, int fd, const char *name)
{
    char *start = g_malloc(size);
    return (struct output){start, start, start + size, fd, name};
}

struct output output_to_fd(int fd, const char *name)
{
    return output_new(FD_BUFFER_SIZE, fd, name);
}

struct output output_to_memory(void)
{
    return output_new(FIRST_MEMORY_SIZE, -1, nullptr);
}

struct output output_to_temporary_file(void)
{
    int fd = evl_temporary_file();
    if (fd < 0)
        fail("cannot make a temporary file: %s\nSet TMPDIR to a folder with room.",
             strerror(errno));
    return output_to_fd(fd, "a temporary file (set TMPDIR to a folder with room)");
}

static bool outlives_closed_pipes;

void output_outlive_closed_pipes(void)
{
    outlives_closed_pipes = true;
}

[[noreturn]] static void fail_to_write(const struct output *out)
{
    /* Whoever closed the pipe has seen enough. */
    if (errno == EPIPE)
        exit(EXIT_DONE);
    fail("cannot write to %s: %s", out->name, strerror(errno));
}

void output_pack_as(struct output *out, const char *path)
{
    if (packer_suffix_size(path) == 0)
        return;
    out->packer = packer_open(path, out->fd);
    if (!out->packer)
        fail_to_write(out);
}

void output_flush(struct output *out)
{
    if (out->fd < 0)
        return;
    struct evl_bytes bytes = output_bytes(out);
    bool is_written = out->packer ? packer_write(out->packer, bytes)
                                  : evl_write_all(out->fd, bytes.data, bytes.size);
    if (!is_written && !(errno == EPIPE && outlives_closed_pipes))
        fail_to_write(out);
    out->at = out->start;
}

void output_close(struct output *out)
{
    output_flush(out);
    if (out->packer && !packer_close(out->packer))
        fail_to_write(out);
    g_free(out->start);
    *out = (struct output){.fd = -1};
}

char *output_to_string(struct output *out)
{
    put_char(out, '\0');
    char *string = out->start;
    *out = (struct output){.fd = -1};
    return string;
}

void output_make_room(struct output *out, size_t size)
{
    output_flush(out);
    size_t used = output_bytes(out).size;
    size_t capacity = (size_t)(out->end - out->start);
    if (size <= capacity - used)
        return;
    capacity = max_u64(2 * capacity, used + size);
    out->start = g_realloc(out->start, capacity);
    out->at = out->start + used;
    out->end = out->start + capacity;
}

void put_repeated(struct output *out, const char *string, size_t count)
{
    for (size_t i = 0; i < count; i++)
        put_string(out, string);
}

void put_format(struct output *out, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    put_string(out, text);
}
