/* Small things that every folder uses. */
#pragma once

#include <evlog/fields.h>
#include <stdckdint.h>
#include <stdlib.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)

static constexpr size_t KIB = 1024;
static constexpr size_t MIB = 1024 * KIB;

static constexpr uint64_t NS_PER_US = 1'000;
static constexpr uint64_t NS_PER_MS = 1'000'000;
static constexpr uint64_t NS_PER_S = 1'000'000'000;

static inline uint64_t min_u64(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static inline uint64_t max_u64(uint64_t a, uint64_t b)
{
    return a > b ? a : b;
}

/* -1, 0 or 1, for qsort. */
static inline int compare_u64(uint64_t a, uint64_t b)
{
    return (a > b) - (a < b);
}

/* Sums and differences of numbers from a log stop at the ends of the range, and never wrap. */
static inline uint64_t add_capped(uint64_t a, uint64_t b)
{
    uint64_t sum;
    return ckd_add(&sum, a, b) ? UINT64_MAX : sum;
}

static inline uint64_t sub_capped(uint64_t a, uint64_t b)
{
    return a > b ? a - b : 0;
}

/* Where the copy ends. */
static inline void *copy_and_advance(void *to, const void *from, size_t size)
{
    return (char *)memcpy(to, from, size) + size;
}

static inline struct evl_bytes bytes_of(const char *string)
{
    return (struct evl_bytes){(const uint8_t *)string, strlen(string)};
}

static inline bool bytes_start_with(struct evl_bytes bytes, struct evl_bytes prefix)
{
    return bytes.size >= prefix.size &&
           (prefix.size == 0 || memcmp(bytes.data, prefix.data, prefix.size) == 0);
}

static inline bool bytes_equal(struct evl_bytes a, struct evl_bytes b)
{
    return a.size == b.size && bytes_start_with(a, b);
}

static inline struct evl_bytes bytes_after(struct evl_bytes bytes, size_t skipped)
{
    return (struct evl_bytes){bytes.data + skipped, bytes.size - skipped};
}

/*
 * An array with room for `needed` items, at least doubled if it had to move. Null if memory has
 * run out, and then the old array is untouched.
 */
[[nodiscard]] static inline void *array_with_room(void *items, size_t *capacity, size_t needed,
                                                  size_t item_size)
{
    if (LIKELY(items && needed <= *capacity))
        return items;
    size_t larger = max_u64(max_u64(needed, 4), 2 * *capacity);
    void *moved = reallocarray(items, larger, item_size);
    if (moved)
        *capacity = larger;
    return moved;
}
