/* Counts, durations and sizes, as people read and type them. */
#pragma once

#include "base/util.h"

/* A short string that is returned by value: printf("%s", format_duration(ns).text). */
struct figure {
    char text[40];
};

struct figure format_count(uint64_t count);    /* 1,234,567 */
struct figure format_duration(uint64_t ns);    /* 12.3 ms */
struct figure format_bytes(uint64_t bytes);    /* 1.50 MiB */
struct figure format_share(double share);      /* 12.3% */
struct figure format_moment(uint64_t time_ns); /* 1.234567s, which --from takes as it is */

/* Such as 1.5s, 200ms or 1m30s. False for anything else, a bare number too. */
[[nodiscard]] bool parse_duration(const char *text, uint64_t *ns);

/* Such as 4096, 64k, 1.5MB (decimal) or 2GiB (binary). */
[[nodiscard]] bool parse_bytes(const char *text, uint64_t *bytes);

/* Digits and nothing else. */
[[nodiscard]] bool parse_count(const char *text, uint64_t *count);
[[nodiscard]] bool parse_hex(const char *text, uint64_t *number);

/* `part` over `whole`, or 0 if there is no whole. */
static inline double share_of(uint64_t part, uint64_t whole)
{
    return whole > 0 ? (double)part / (double)whole : 0;
}

/* `amount` times a factor, within the range of its type. */
static inline uint64_t scaled(uint64_t amount, double factor)
{
    double product = (double)amount * factor;
    if (!(product > 0))
        return 0;
    return product < (double)UINT64_MAX ? (uint64_t)product : UINT64_MAX;
}
