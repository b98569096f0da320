/* The letters of GHC's -l and -v flags. */
#pragma once

#include <evlog/writer.h>

struct evl_class_choice {
    uint32_t classes; /* a bit for each enum evl_class */
    bool has_times;   /* on stderr */
};

[[nodiscard]] enum evl_status evl_parse_classes(const char *letters,
                                                struct evl_class_choice *choice);
