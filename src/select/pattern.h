/* A Perl-style regular expression, for --grep. */
#pragma once

#include <evlog/fields.h>

struct pattern;

/* A bad expression ends the program, as wrong usage. */
[[nodiscard]] struct pattern *pattern_new(const char *expression);
void pattern_free(struct pattern *pattern);
bool pattern_matches(struct pattern *pattern, struct evl_bytes text);
