/* The options that choose a part of a log. */
#pragma once

#include "cli/command.h"
#include "select/filter.h"
#include "select/ticks.h"

extern const struct option_spec FROM_OPTION, TO_OPTION;
extern const struct option_spec CAP_OPTION, THREAD_OPTION, TYPE_OPTION, GREP_OPTION;
extern const struct option_spec SOURCE_OPTION;

#define RANGE_OPTIONS &FROM_OPTION, &TO_OPTION
#define FILTER_OPTIONS RANGE_OPTIONS, &CAP_OPTION, &THREAD_OPTION, &TYPE_OPTION, &GREP_OPTION

/* Both open a sorted log, but only once the options have been checked. */
[[nodiscard]] struct log *open_range(const struct arguments *arguments, const char *path,
                                     struct range *range);
[[nodiscard]] struct log *open_filtered(const struct arguments *arguments, const char *path,
                                        struct filter *filter);

struct evl_id_set types_wanted(const struct arguments *arguments);
enum tick_source tick_source_wanted(const struct arguments *arguments);

/* The items of an option that takes lists and may be repeated; null if it was not given. */
[[nodiscard]] GStrv list_option(const struct arguments *arguments,
                                const struct option_spec *option);

/* The time that an option gives as 1.5s or marker:TEXT. A marker is sought from `from_ns` on. */
uint64_t time_option(const struct arguments *arguments, const struct option_spec *option,
                     struct log *log, uint64_t from_ns);
