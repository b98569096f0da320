/* A row is kept as each datum's column, kind, number or size, and text; and then END_OF_ROW. */
#include "sql/buckets.h"

#include "base/file.h"

#include <errno.h>
#include <unistd.h>

static constexpr size_t MOST_HELD_BYTES = 4 * MIB;
static constexpr uint8_t END_OF_ROW = MOST_ATTRIBUTES;

/* A stretch of the file. */
struct piece {
    uint64_t offset;
    size_t size;
};

struct bucket {
    GArray *pieces;
    guint pieces_taken;
    struct output held; /* the rows after those in the pieces */
};

struct buckets {
    column_set columns;
    GPtrArray *all;
    size_t held_bytes;
    int fd; /* -1 until it is needed */
    uint64_t file_size;

    struct output piece;
    struct evl_bytes unread;
};

static void bucket_free(void *item)
{
    struct bucket *bucket = item;
    g_array_unref(bucket->pieces);
    output_close(&bucket->held);
    g_free(bucket);
}

struct buckets *buckets_new(column_set columns)
{
    struct buckets *buckets = g_new(struct buckets, 1);
    *buckets = (struct buckets){columns, g_ptr_array_new_with_free_func(bucket_free), .fd = -1,
                                .piece = output_to_memory()};
    return buckets;
}

void buckets_free(struct buckets *buckets)
{
    if (buckets->fd >= 0)
        close(buckets->fd);
    g_ptr_array_unref(buckets->all);
    output_close(&buckets->piece);
    g_free(buckets);
}

struct bucket *bucket_new(struct buckets *buckets)
{
    struct bucket *bucket = g_new(struct bucket, 1);
    *bucket =
        (struct bucket){g_array_new(false, false, sizeof(struct piece)), 0, output_to_memory()};
    g_ptr_array_add(buckets->all, bucket);
    return bucket;
}

static void write_held(struct buckets *buckets)
{
    if (buckets->fd < 0)
        buckets->fd = evl_temporary_file();
    for (guint i = 0; i < buckets->all->len; i++) {
        struct bucket *bucket = buckets->all->pdata[i];
        struct evl_bytes held = output_bytes(&bucket->held);
        if (held.size == 0)
            continue;
        if (buckets->fd < 0 || !evl_write_all(buckets->fd, held.data, held.size))
            fail("cannot write to %s: %s", TEMPORARY_NAME, strerror(errno));
        g_array_append_vals(bucket->pieces, &(struct piece){buckets->file_size, held.size}, 1);
        buckets->file_size += held.size;
        output_close(&bucket->held);
        bucket->held = output_to_memory();
    }
    buckets->held_bytes = 0;
}

void bucket_add(struct buckets *buckets, struct bucket *bucket, const struct row *row)
{
    struct output *out = &bucket->held;
    size_t size_before = output_bytes(out).size;
    for (size_t i = 0; i < row->count; i++) {
        const struct datum *datum = &row->data[i];
        if (!column_set_has(buckets->columns, row_column(row, i)) || datum->kind == DATUM_NULL)
            continue;
        uint64_t number = datum_is_text(datum) ? datum->text.size : datum->number;
        char *at = output_room(out, 2 + sizeof number);
        *at++ = (char)row_column(row, i);
        *at++ = (char)datum->kind;
        out->at = copy_and_advance(at, &number, sizeof number);
        if (datum_is_text(datum))
            put_bytes(out, datum->text);
    }
    put_char(out, (char)END_OF_ROW);
    buckets->held_bytes += output_bytes(out).size - size_before;
    if (UNLIKELY(buckets->held_bytes > MOST_HELD_BYTES))
        write_held(buckets);
}

static struct evl_bytes next_piece(struct buckets *buckets, struct bucket *bucket)
{
    if (bucket->pieces_taken == bucket->pieces->len)
        return output_bytes(&bucket->held);
    struct piece piece = g_array_index(bucket->pieces, struct piece, bucket->pieces_taken++);
    char *room = output_room(&buckets->piece, piece.size);
    if (evl_read_all_at(buckets->fd, room, piece.size, piece.offset) != (ssize_t)piece.size)
        fail("cannot read %s: %s", TEMPORARY_NAME, strerror(errno));
    return (struct evl_bytes){(const uint8_t *)room, piece.size};
}

size_t bucket_take(struct buckets *buckets, struct bucket *bucket, struct datum *data,
                   uint8_t *columns)
{
    if (UNLIKELY(buckets->unread.size == 0))
        buckets->unread = next_piece(buckets, bucket);
    const uint8_t *at = buckets->unread.data;
    size_t count = 0;
    for (; *at != END_OF_ROW; count++) {
        struct datum *datum = &data[count];
        columns[count] = *at++;
        datum->kind = *at++;
        memcpy(&datum->number, at, sizeof datum->number);
        at += sizeof datum->number;
        if (datum_is_text(datum)) {
            datum->text = (struct evl_bytes){at, datum->number};
            at += datum->text.size;
        }
    }
    buckets->unread = bytes_after(buckets->unread, (size_t)(at + 1 - buckets->unread.data));
    return count;
}
