/* Telling the user what was wrong with a log, what became of the data, and what to do. */
#pragma once

#include <evlog/evlog.h>
#include <glib.h>

/* As strings, each with its advice after a "\n". */
[[nodiscard]] GPtrArray *describe_problems(const struct evl_health *health);

void warn_of_problem(const char *name, const struct evl_problem *problem, uint64_t log_size);
void warn_of_problems(const char *name, const struct evl_health *health);
