/* Censuses as CSV, a row for each sample, written as they come. */
#pragma once

#include "model/censuses.h"
#include "support/output.h"

struct census_csv {
    struct output *out;
    struct output fields; /* each band's name, quoted once and for all */
    GArray *field_ends;
};

/* This prints the header line. */
struct census_csv census_csv_begin(struct output *out);
void census_csv_end(struct census_csv *csv);

/* Name the bands, in the order of their numbers, before the first census. */
void census_csv_add_band(struct census_csv *csv, struct evl_bytes name);

struct census_listener census_csv_listener(struct census_csv *csv);
