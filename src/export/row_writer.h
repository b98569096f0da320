/* Rows as JSON, CSV or aligned text, written as they come. */
#pragma once

#include "export/row.h"
#include "support/output.h"

struct row_writer {
    const struct row_format *format;
    struct output *out;
    const char *const *names; /* by column; null leaves a column out */
    size_t column_count;
    uint64_t row_count;
    void *state;
};

struct row_format {
    void (*begin)(struct row_writer *writer);
    void (*put)(struct row_writer *writer, const struct row *row);
    void (*end)(struct row_writer *writer);
};

/* In these two, an integer that a double cannot hold is a string of its digits. */
extern const struct row_format JSON_LINES, JSON_ARRAY;

/* For readers that have 64-bit integers, and want a column to be of one type. */
extern const struct row_format JSON_LINES_FOR_ENGINES;

extern const struct row_format CSV_ROWS, ALIGNED_ROWS;

/* The names have to outlive the writer. */
static inline struct row_writer row_writer_begin(const struct row_format *format,
                                                 struct output *out, const char *const *names,
                                                 size_t column_count)
{
    struct row_writer writer = {format, out, names, column_count};
    format->begin(&writer);
    return writer;
}

static inline void row_writer_put(struct row_writer *writer, const struct row *row)
{
    writer->format->put(writer, row);
    writer->row_count++;
}

static inline void row_writer_end(struct row_writer *writer)
{
    writer->format->end(writer);
}

/* A datum that is neither null nor text, as all the formats have it. */
void put_scalar(struct output *out, const struct datum *datum);

/* A number, or a string if JavaScript would round it. */
void put_json_integer(struct output *out, uint64_t number);
