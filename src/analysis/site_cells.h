/* The columns that say what and where a site is, for any table whose rows have one. */
#pragma once

#include "analysis/report.h"
#include "model/sites.h"

/* For JSON and CSV: address, name, closure_type, type, label, module and location. */
void add_site_columns(struct table *table);

/* The site may be null. */
void add_site_cells(struct table *table, const struct site *site);

/* A table for text alone, which gives the same of the rows of another. It shows only if filled. */
struct table *add_source_table(struct report *report, const char *row_title);

/* This adds nothing unless the site is defined. */
void add_source_row(struct table *table, struct evl_bytes name, const struct site *site);
