/* Standard output, and what changes when it is a terminal: width, colour and a pager. */
#pragma once

#include "render/page.h"

bool stdout_is_terminal(void);

/* 0 if it is not known. */
size_t terminal_height(void);

struct output output_to_stdout(void);
struct page page_for_stdout(struct output *out);

/* Standard output, through a pager on a terminal. End it with close_pager(). */
struct output output_to_pager(void);

/* Close the output, and wait until the user has left the pager. */
void close_pager(struct output *out);

/* Print some text, through a pager if it does not fit the terminal. */
void print_paged(struct evl_bytes text);
