/* The buffer that all results go through: to a descriptor, or to memory. */
#pragma once

#include "base/util.h"

#include <glib.h>

struct output {
    char *start, *at, *end;
    int fd;           /* -1 keeps everything in memory */
    const char *name; /* for the message if a write fails, which ends the program */
};

struct output output_to_fd(int fd, const char *name);
struct output output_to_memory(void);
void output_flush(struct output *out);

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
        out->at = (char *)mempcpy(output_room(out, bytes.size), bytes.data, bytes.size);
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

/* The digits of a number below 10^8 as the values 0 to 9, in bytes from the lowest up. */
static inline uint64_t eight_digits(uint64_t number)
{
    /* Divide by 10000, 100 and 10, with all the parts side by side in one register. */
    uint64_t fours = (number / 10'000) | ((number % 10'000) << 32);
    uint64_t hundreds = ((fours * 10'486) >> 20) & 0x0000'007f'0000'007f;
    uint64_t twos = hundreds | ((fours - (100 * hundreds)) << 16);
    uint64_t tens = ((twos * 103) >> 10) & 0x000f'000f'000f'000f;
    return tens | ((twos - (10 * tens)) << 8);
}

static inline char *write_digits(char *at, uint64_t digits, int skipped)
{
    constexpr uint64_t zero_characters = 0x3030'3030'3030'3030;
    uint64_t characters = GUINT64_TO_LE((digits | zero_characters) >> (8 * skipped));
    memcpy(at, &characters, sizeof characters);
    return at + sizeof characters - skipped;
}

static inline char *write_leading_digits(char *at, uint64_t number)
{
    constexpr uint64_t keep_last_digit = UINT64_C(1) << 56;
    uint64_t digits = eight_digits(number);
    return write_digits(at, digits, __builtin_ctzll(digits | keep_last_digit) / 8);
}

/* Printing a log is mostly this, and snprintf takes ten times as long. */
static inline char *write_decimal(char *at, uint64_t number)
{
    constexpr uint64_t group = 100'000'000;
    if (number < group)
        return write_leading_digits(at, number);
    uint64_t upper = number / group;
    if (LIKELY(upper < group)) {
        at = write_leading_digits(at, upper);
    } else {
        at = write_leading_digits(at, upper / group);
        at = write_digits(at, eight_digits(upper % group), 0);
    }
    return write_digits(at, eight_digits(number % group), 0);
}

static inline void put_decimal(struct output *out, uint64_t number)
{
    out->at = write_decimal(output_room(out, DECIMAL_ROOM), number);
}
