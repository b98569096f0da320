/*
 * The tables of a log. Each is defined once, in tables/, and serves SQL, CSV, JSON lines, database
 * files and data sets. They are called relations because a `struct table` is a report's.
 */
#pragma once

#include "export/input.h"
#include "export/row.h"

enum attribute_type : uint8_t { TYPE_INTEGER, TYPE_BOOLEAN, TYPE_TEXT, TYPE_MIXED };

/* A column. Filters and constraints find theirs by name: time_ns, cap and thread. */
struct attribute {
    const char *name;
    enum attribute_type type;
    const char *meaning;
    bool has_few_values; /* however long the log is; and their texts last as long as the input */
};

enum { LOG_COLUMN = 0, NO_COLUMN = -1, MOST_ATTRIBUTES = 255 };

/* The first column of every relation. */
#define LOG_ATTRIBUTE {"log", TYPE_TEXT, "The log's file, as it was named", true}

#define ATTRIBUTES(list) .attributes = (list), .attribute_count = COUNT_OF(list)

struct scan;

struct relation {
    const char *name;
    const char *purpose;
    const struct attribute *attributes;
    size_t attribute_count;
    enum evl_class recorded_by; /* EVL_CLASS_FRAMING if it needs no flag */

    /* Either this turns the model's facts into rows, or `begin` sets up more. See scan.h. */
    const struct observer *observer;
    void (*begin)(struct scan *scan);
    const struct row *(*next)(struct scan *scan); /* null if the rows are queued */
    void (*end)(struct scan *scan);               /* may be null */
};

/* A list that ends with null. */
const struct relation *const *all_relations(void);

/* The position of a column, or NO_COLUMN. */
int relation_column(const struct relation *relation, const char *name);

/* For a row writer. */
void relation_names(const struct relation *relation, const char *names[MOST_ATTRIBUTES]);

extern const struct relation LOGS_RELATION;
extern const struct relation THREADS_RELATION, THREAD_STATES_RELATION, CAP_STATES_RELATION;
extern const struct relation COLLECTIONS_RELATION, SYNC_PAUSES_RELATION, HEAP_SIZES_RELATION;
extern const struct relation SPARKS_RELATION, SPARK_COUNTS_RELATION;
extern const struct relation SPANS_RELATION, HEAP_SAMPLES_RELATION, PROFILE_SAMPLES_RELATION;
