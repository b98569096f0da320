/* cmocka, with the headers that it needs first. */
#pragma once

#include "support/containers.h"

#include <evlog/evlog.h>
#include <setjmp.h>
#include <stdarg.h>

/* After setjmp.h and stdarg.h. */
#include <cmocka.h>

#define assert_bytes_equal(bytes, string) assert_true(bytes_equal(bytes, bytes_of(string)))
