/*
 * How one mention of a table in a query is read. SQLite tests every row again, so a constraint
 * that is pushed down may let through too much, but never too little.
 */
#pragma once

#include "sql/store.h"

enum { MOST_CONSTRAINTS = 16, MOST_ORDER_TERMS = 8 };

struct constraint {
    int column;
    unsigned char op; /* SQLITE_INDEX_CONSTRAINT_EQ, or one of the four inequalities */
    bool is_list;     /* IN, whose values all come at once */
    bool is_constant; /* a literal, and so the same in every scan */
};

struct ordering {
    size_t count;
    struct order_term {
        int column;
        bool is_descending;
    } terms[MOST_ORDER_TERMS];
};

struct plan {
    column_set columns;
    struct constraint constraints[MOST_CONSTRAINTS]; /* in the order of a scan's arguments */
    size_t constraint_count;
    struct ordering order; /* that the rows were promised in */
    column_set key;        /* the columns that rows are tallied by, if any; see tally.h */

    uint64_t scans_before_spill;
    struct store spill; /* see spill.h */
};

/* Answer SQLite's question. `whole` is a reading of everything, and is not started. */
[[nodiscard]] struct plan *plan_new(const struct table_reading *whole,
                                    sqlite3_index_info *question);
void plan_free(void *plan);

/* Narrow a reading by the values of the constraints, or only by those that are constant. */
void plan_narrow(const struct plan *plan, sqlite3_value **values, bool only_constants,
                 struct table_reading *reading);
