/* The public structs of options, which start with their own size so that they can grow. */
#pragma once

#include "base/error.h"

/*
 * Copy `given`, which may be null, and set the members that it lacks to zero. A caller that was
 * built against a later header may pass more of them, as long as it leaves those at zero.
 */
enum evl_status evl_take_options(void *options, size_t size, const void *given,
                                 struct evl_error *error);
