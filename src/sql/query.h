/* Running SQL over logs. */
#pragma once

#include "export/input.h"
#include "export/row_writer.h"

/* Run each statement, and write the rows of those that have results. An error ends the program. */
void run_query(const char *sql, const struct input *inputs, size_t input_count,
               const struct row_format *format, struct output *out);

/* The tables as CREATE statements, and the fields that each type of event has. */
void put_schema(struct output *out);
