/* Makes logs byte by byte, right or wrong. It shares no code with the product. */
#pragma once

#include <glib.h>
#include <stdint.h>

enum { VARIABLE = 0xffff, NO_CAP = 0xffff };

struct declaration {
    uint16_t id, size;
};

void put_integer(GByteArray *log, uint64_t value, int width);
void put_raw(GByteArray *log, const void *bytes, size_t size);
void put_header(GByteArray *log, const struct declaration *types, size_t count);
#define PUT_HEADER(log, ...)                                                                       \
    put_header(log, (struct declaration[]){__VA_ARGS__},                                           \
               sizeof((struct declaration[]){__VA_ARGS__}) / sizeof(struct declaration))

/* An event's id and time. Its length, if any, and its payload follow. */
void put_head(GByteArray *log, uint16_t id, uint64_t time_ns);

/* The result is for end_block(), which fills in the size. */
size_t begin_block(GByteArray *log, uint16_t cap, uint64_t from_ns, uint64_t to_ns);
void end_block(GByteArray *log, size_t start);
void put_end_marker(GByteArray *log);

GByteArray *read_fixture(const char *name);

/* A well-framed log with every shape of block and every kind of disorder in time. */
GByteArray *random_log(uint32_t seed, size_t event_count);
