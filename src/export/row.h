/*
 * The rows that exports and queries stream. Unlike a report's cells, these values are for programs:
 * they have no unit to be shown in, and are never rounded.
 */
#pragma once

#include "base/util.h"

enum datum_kind : uint8_t {
    DATUM_NULL,
    DATUM_NUMBER,
    DATUM_FLAG,
    DATUM_NEGATIVE, /* only a query makes this and the next; `number` is its magnitude */
    DATUM_REAL,
    DATUM_WORD, /* text of our own that needs no escaping anywhere */
    DATUM_TEXT, /* untrusted bytes */
    DATUM_LIST, /* the text of a JSON array */
};

struct datum {
    enum datum_kind kind;
    union {
        uint64_t number;
        double real;
        struct evl_bytes text;
    };
};

static inline bool datum_is_text(const struct datum *datum)
{
    return datum->kind >= DATUM_WORD;
}

static inline struct datum number_datum(uint64_t number)
{
    return (struct datum){DATUM_NUMBER, .number = number};
}

static inline struct datum number_if(bool is_known, uint64_t number)
{
    return (struct datum){is_known ? DATUM_NUMBER : DATUM_NULL, .number = number};
}

static inline struct datum flag_datum(bool flag)
{
    return (struct datum){DATUM_FLAG, .number = flag};
}

static inline struct datum word_datum(struct evl_bytes word)
{
    return (struct datum){DATUM_WORD, .text = word};
}

/* Null text is null. */
static inline struct datum text_datum(struct evl_bytes text)
{
    return (struct datum){text.data ? DATUM_TEXT : DATUM_NULL, .text = text};
}

struct row {
    const struct datum *data;
    size_t count;
    const uint8_t *columns; /* where each datum belongs; null if there is one for every column */
    uint64_t id;            /* the same in every scan of its table and log */
};

static inline size_t row_column(const struct row *row, size_t position)
{
    return row->columns ? row->columns[position] : position;
}

static inline const struct datum *row_datum(const struct row *row, size_t column)
{
    static const struct datum absent = {};
    if (!row->columns)
        return &row->data[column];
    for (size_t i = 0; i < row->count; i++) {
        if (row->columns[i] == column)
            return &row->data[i];
    }
    return &absent;
}
