/* The lines that GHC's +RTS -v prints on stderr. */
#pragma once

#include <evlog/writer.h>

void evl_lines_start(bool with_times);

/* This forgets the threads' labels. */
void evl_lines_stop(void);

/* It does nothing unless the lines are started, and this event has one. */
void evl_lines_print(uint16_t cap, const struct evl_schema *schema, const struct evl_value *values);

void evl_lines_before_fork(void);
void evl_lines_after_fork(void);
