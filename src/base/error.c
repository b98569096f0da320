#include "base/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum evl_status evl_fail(struct evl_error *error, enum evl_status status, const char *format, ...)
{
    if (error->status < 0)
        return error->status;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->text, sizeof error->text, format, arguments);
    va_end(arguments);
    error->status = status;
    return status;
}

enum evl_status evl_fail_errno(struct evl_error *error, const char *what)
{
    return evl_fail(error, EVL_ERROR_IO, "%s: %s", what, strerror(errno));
}

enum evl_status evl_fail_memory(struct evl_error *error)
{
    return evl_fail(error, EVL_ERROR_MEMORY, "out of memory");
}
