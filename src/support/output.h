/* The buffer that all results go through: to a descriptor, or to memory. */
#pragma once

#include "base/util.h"

#include <glib.h>

struct output {
    char *start, *at, *end;
    int fd;                 /* -1 keeps everything in memory */
    const char *name;       /* for the message if a write fails, which ends the program */
    struct archive *packer; /* compresses what goes to the descriptor; may be null */
};

struct output output_to_fd(int fd, const char *name);
struct output output_to_memory(void);

/* To a new file that has no name. Its descriptor is the caller's to close. */
struct output output_to_temporary_file(void);

/* Where SIGPIPE is ignored, a closed pipe ends the program with 0. After this it does not. */
void output_outlive_closed_pipes(void);

void output_flush(struct output *out);

/* Before the first write: compress everything, if the end of this name says so. See packer.h. */
void output_pack_as(struct output *out, const char *path);

/* Flush and free the buffer. The descriptor stays open. */
void output_close(struct output *out);

/* End an output to memory, and take its text as a string to g_free(). */
[[nodiscard]] char *output_to_string(struct output *out);

void output_make_room(struct output *out, size_t size);

/* Where `size` bytes can be written. Set `at` to the end of those that you did write. */
static inline char *output_room(struct output *out, size_t size)
{
    if (UNLIKELY(size > (size_t)(out->end - out->at)))
        output_make_room(out, size);
    return out->at;
}

/* What is in the buffer: everything, for an output to memory. */
static inline struct evl_bytes output_bytes(const struct output *out)
{
    return (struct evl_bytes){(const uint8_t *)out->start, (size_t)(out->at - out->start)};
}

static inline void put_bytes(struct output *out, struct evl_bytes bytes)
{
    if (bytes.size > 0)
        out->at = copy_and_advance(output_room(out, bytes.size), bytes.data, bytes.size);
}

static inline void put_string(struct output *out, const char *string)
{
    put_bytes(out, bytes_of(string));
}

static inline void put_char(struct output *out, char c)
{
    *output_room(out, 1) = c;
    out->at++;
}

void put_repeated(struct output *out, const char *string, size_t count);
[[gnu::format(printf, 2, 3)]] void put_format(struct output *out, const char *format, ...);

/* write_decimal() may touch this many bytes, whatever the number's length. */
enum { DECIMAL_ROOM = 32 };

/* "0000" to "9999", end to end. */
extern const char FOUR_DIGITS[];

static inline char *write_digits(char *at, uint64_t below_10000, size_t count)
{
    memcpy(at, FOUR_DIGITS + (4 * below_10000) + (4 - count), 4);
    return at + count;
}

/* Lengths repeat, so branches on them let the processor run ahead to the next field. */
static inline char *write_leading_digits(char *at, uint64_t below_10000)
{
    if (below_10000 < 100)
        return below_10000 < 10 ? write_digits(at, below_10000, 1)
                                : write_digits(at, below_10000, 2);
    return below_10000 < 1000 ? write_digits(at, below_10000, 3) : write_digits(at, below_10000, 4);
}

static inline char *write_short_decimal(char *at, uint32_t below_10_to_8)
{
    if (below_10_to_8 < 10'000)
        return write_leading_digits(at, below_10_to_8);
    at = write_leading_digits(at, below_10_to_8 / 10'000);
    return write_digits(at, below_10_to_8 % 10'000, 4);
}

static inline char *write_eight_digits(char *at, uint32_t below_10_to_8)
{
    at = write_digits(at, below_10_to_8 / 10'000, 4);
    return write_digits(at, below_10_to_8 % 10'000, 4);
}

/* Printing a log is mostly this, and snprintf takes ten times as long. */
[[gnu::always_inline]] static inline char *write_decimal(char *at, uint64_t number)
{
    constexpr uint64_t group = 100'000'000;
    if (number < group)
        return write_short_decimal(at, (uint32_t)number);
    uint64_t upper = number / group;
    if (LIKELY(upper < group))
        at = write_short_decimal(at, (uint32_t)upper);
    else
        at = write_eight_digits(write_short_decimal(at, (uint32_t)(upper / group)),
                                (uint32_t)(upper % group));
    return write_eight_digits(at, (uint32_t)(number % group));
}

static inline void put_decimal(struct output *out, uint64_t number)
{
    out->at = write_decimal(output_room(out, DECIMAL_ROOM), number);
}
