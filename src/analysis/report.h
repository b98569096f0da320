/* What an analysis produces: tables of typed cells, which any renderer can print. */
#pragma once

#include "schema/schema.h"
#include "support/containers.h"

enum unit : uint8_t {
    UNIT_COUNT,
    UNIT_ID,       /* a number that names something: no separators */
    UNIT_DURATION, /* nanoseconds */
    UNIT_MOMENT,   /* nanoseconds, on the log's clock */
    UNIT_BYTES,
    UNIT_FLAG,
    UNIT_REAL,
    UNIT_SHARE,  /* 0 to 1 */
    UNIT_CHANGE, /* 0.05 is 5% more */
    UNIT_BAR,    /* a share, drawn */
    UNIT_TEXT,
    UNIT_STRINGS, /* for evl_next_string() */
};

struct cell {
    enum unit unit;
    bool is_missing; /* the log did not record it, or it does not apply */
    union {
        uint64_t integer;
        double real;
        struct evl_bytes text;
    };
};

static inline bool cell_is_text(struct cell cell)
{
    return cell.unit >= UNIT_TEXT;
}

static inline bool cell_is_real(struct cell cell)
{
    return cell.unit >= UNIT_REAL && !cell_is_text(cell);
}

/* The value of a cell that is not text. */
static inline double cell_number(struct cell cell)
{
    return cell_is_real(cell) ? cell.real : (double)cell.integer;
}

#define DEFINE_CELL(name, UNIT, type, member)                                                      \
    static inline struct cell name##_cell(type value)                                              \
    {                                                                                              \
        return (struct cell){.unit = (UNIT), .member = value};                                     \
    }
DEFINE_CELL(count, UNIT_COUNT, uint64_t, integer)
DEFINE_CELL(id, UNIT_ID, uint64_t, integer)
DEFINE_CELL(duration, UNIT_DURATION, uint64_t, integer)
DEFINE_CELL(moment, UNIT_MOMENT, uint64_t, integer)
DEFINE_CELL(bytes, UNIT_BYTES, uint64_t, integer)
DEFINE_CELL(flag, UNIT_FLAG, bool, integer)
DEFINE_CELL(real, UNIT_REAL, double, real)
DEFINE_CELL(share, UNIT_SHARE, double, real)
DEFINE_CELL(change, UNIT_CHANGE, double, real)
DEFINE_CELL(bar, UNIT_BAR, double, real)
#undef DEFINE_CELL

/* Null text is missing. */
static inline struct cell text_cell(struct evl_bytes text)
{
    return (struct cell){.unit = UNIT_TEXT, .is_missing = !text.data, .text = text};
}

static inline struct cell string_cell(const char *string)
{
    return text_cell(string ? bytes_of(string) : (struct evl_bytes){});
}

static inline struct cell strings_cell(struct evl_bytes strings)
{
    return (struct cell){.unit = UNIT_STRINGS, .is_missing = !strings.data, .text = strings};
}

static inline struct cell known_if(bool is_known, struct cell cell)
{
    cell.is_missing |= !is_known;
    return cell;
}

struct column {
    const char *key;   /* in JSON and CSV, ending in its unit; null leaves it out of those */
    const char *title; /* in text; null leaves it out */
    bool hide_zeros;   /* text leaves it out if it has nothing but zeros and missing cells */
};

enum { MAX_COLUMNS = 48 };

struct table {
    struct report *report;
    const char *key;    /* null puts a record's fields at the top of the JSON */
    const char *title;  /* null leaves the table out of text */
    bool is_record;     /* one row, shown as a list of fields */
    const char *absent; /* why the log cannot fill it, with what to do; null if it can */
    const char *note;   /* shown below it in text */
    uint64_t omitted_rows;

    struct column columns[MAX_COLUMNS];
    size_t column_count;
    GArray *cells;

    /* A very long table makes its rows on demand, and has no `cells`. */
    void (*make_row)(const void *source, size_t index, struct cell row[MAX_COLUMNS]);
    const void *source;
    size_t made_rows;
};

struct report {
    GPtrArray *tables;
    GPtrArray *notes; /* caveats on the whole, as strings */
    GStringChunk *texts;
};

[[nodiscard]] struct report *report_new(void);
void report_free(struct report *report);

struct table *report_add_table(struct report *report, const char *key, const char *title);
struct table *report_add_record(struct report *report, const char *key, const char *title);
[[gnu::format(printf, 2, 3)]] void report_add_note(struct report *report, const char *format, ...);

/* Append copies of the tables of a report that may then be freed. */
void report_copy_tables(struct report *report, const struct report *from);

/* A string that lasts as long as the report. */
[[gnu::format(printf, 2, 3)]] const char *report_format(struct report *report, const char *format,
                                                        ...);

/* "not recorded", and the flags that would record it. */
const char *report_not_recorded(struct report *report, enum evl_class event_class);

/* Mark tables as not recorded. Text says so once, for the first. */
void report_not_recorded_in(struct table *const *tables, size_t count, enum evl_class event_class);

/* Both append, so a row can be added in parts. Text is copied. */
void table_add_columns(struct table *table, const struct column *columns, size_t count);
void table_add_cells(struct table *table, const struct cell *cells, size_t count);

#define ADD_COLUMNS(table, ...)                                                                    \
    table_add_columns(table, (struct column[]){__VA_ARGS__},                                       \
                      COUNT_OF(((struct column[]){__VA_ARGS__})))
#define ADD_CELLS(table, ...)                                                                      \
    table_add_cells(table, (struct cell[]){__VA_ARGS__}, COUNT_OF(((struct cell[]){__VA_ARGS__})))

void record_add(struct table *record, const char *key, const char *title, struct cell cell);

size_t table_row_count(const struct table *table);
void table_get_row(const struct table *table, size_t index, struct cell row[MAX_COLUMNS]);

/* These give null, or a missing cell, if there is no such thing. */
struct table *report_table(const struct report *report, const char *key);
struct cell table_cell(const struct table *table, size_t row, const char *key);

/*
 * A cell by its path: "elapsed_ns" or "sparks.total" in a record, or "spans.parse.count" in a row.
 */
bool report_find(const struct report *report, const char *path, struct cell *cell);
struct cell report_cell(const struct report *report, const char *path);
