/* Text from a log is untrusted bytes. These put it out as text, for each kind of reader. */
#pragma once

#include "support/output.h"

static constexpr gunichar INVALID_BYTE = 0xffff'ffff;
static constexpr gunichar REPLACEMENT_CHARACTER = 0xfffd;

/* Take one character from a text that is not empty, or one byte that is INVALID_BYTE. */
gunichar take_character(struct evl_bytes *text);
void put_character(struct output *out, gunichar character);

/* All of these turn each byte that is not UTF-8 into U+FFFD. */

void put_utf8(struct output *out, struct evl_bytes text);

/* Control characters become escapes such as \n and \x1b. */
void put_for_terminal(struct output *out, struct evl_bytes text);
[[nodiscard]] char *text_for_terminal(struct evl_bytes text);

/* With its quotes. */
void put_json_string(struct output *out, struct evl_bytes text);

/* Quoted if it has to be. A text that a spreadsheet would take for a formula gets a ' in front. */
void put_csv_field(struct output *out, struct evl_bytes text);

/* Two digits for each byte, for what is no text at all. */
void put_hex(struct output *out, struct evl_bytes bytes);

/* How many columns of a terminal some valid UTF-8 takes. */
size_t text_width(struct evl_bytes text);

/* The start of some valid UTF-8 that fits in `width` columns. */
struct evl_bytes text_prefix(struct evl_bytes text, size_t width);
