/*
 * The types that an edited log declares, and which of them each input's events become.
 *
 * One header is kept as it is, with its writer's quirks, so that events stay the same byte for
 * byte. Different headers are united: each type gets the widest of its layouts and today's codes.
 */
#pragma once

#include "log/gaps.h"

struct catalogue {
    GPtrArray *types;                     /* of struct evl_type, in the header's order */
    struct evl_type *by_id[EVL_ID_COUNT]; /* the known ones */
    GHashTable *unknown;                  /* the others, by their wire id and size as read */
    unsigned gaps;                        /* a set of enum gap, for the header to tell of */
};

/* The logs must have been read to their ends, and must stay open. */
struct catalogue catalogue_of_log(struct log *log);
struct catalogue catalogue_of_logs(struct log *const *logs, size_t count, const enum evl_id *also,
                                   size_t also_count);
void catalogue_free(struct catalogue *catalogue);

/* Leave out the unknown types and every type's extension, which could hold anything. */
void catalogue_keep_only_known(struct catalogue *catalogue);

const struct evl_type *catalogue_find_unknown(const struct catalogue *catalogue,
                                              const struct evl_type *type);

/* What an input's type becomes. */
static inline const struct evl_type *catalogue_find(const struct catalogue *catalogue,
                                                    const struct evl_type *type)
{
    if (LIKELY(type->id != EVL_UNKNOWN))
        return catalogue->by_id[type->id];
    return catalogue_find_unknown(catalogue, type);
}
