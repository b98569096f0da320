/* Rows that are dealt into buckets, and read back a bucket at a time, through a temporary file. */
#pragma once

#include "sql/store.h"

struct buckets;
struct bucket;

/* Only these columns of a row are kept. */
[[nodiscard]] struct buckets *buckets_new(column_set columns);
void buckets_free(struct buckets *buckets);

/* It lasts as long as `buckets`. */
struct bucket *bucket_new(struct buckets *buckets);
void bucket_add(struct buckets *buckets, struct bucket *bucket, const struct row *row);

/*
 * The next row of a bucket, in the order of their adding; it must have one. Use up one bucket
 * before the next. The result is how many data it has, which last until the next call.
 */
size_t bucket_take(struct buckets *buckets, struct bucket *bucket, struct datum *data,
                   uint8_t *columns);
