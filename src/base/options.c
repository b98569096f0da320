#include "base/options.h"

#include "base/util.h"

enum evl_status evl_take_options(void *options, size_t size, const void *given,
                                 struct evl_error *error)
{
    memset(options, 0, size);
    if (!given)
        return EVL_OK;
    size_t given_size = *(const size_t *)given;
    if (given_size < sizeof given_size)
        return evl_fail(error, EVL_ERROR_USAGE, "the options' size is not set");
    memcpy(options, given, min_u64(given_size, size));
    for (size_t i = size; i < given_size; i++) {
        if (((const uint8_t *)given)[i] != 0)
            return evl_fail(error, EVL_ERROR_USAGE, "an option needs a later libevlog");
    }
    return EVL_OK;
}
