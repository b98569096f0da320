/*
 * Text collects in memory as pieces, chained by key. When there is a lot, it is written out as a
 * run: its groups in order, each with a head. At the end the runs are merged.
 */
#include "render/groups.h"

#include "base/file.h"
#include "support/containers.h"
#include "support/message.h"

#include <errno.h>
#include <unistd.h>

static constexpr size_t RUN_SIZE = 8 * MIB;
static constexpr size_t MERGE_MEMORY = 64 * MIB;
static constexpr size_t SMALLEST_READ = 1 * KIB;
static constexpr size_t LARGEST_READ = 128 * KIB;
static constexpr uint32_t NO_PIECE = UINT32_MAX;

struct piece {
    uint32_t start;
    uint32_t next; /* of the same group */
};

struct group_head {
    uint64_t key, size;
};

struct group {
    struct group_head head;
    uint32_t first, last;
};

struct run {
    uint64_t offset, end; /* of what is still in the file */
    uint8_t *buffer;
    size_t buffer_size;
    struct evl_bytes unread;
    struct group_head head;
};

struct groups {
    struct output text;
    struct piece *pieces; /* each ends where the one after it starts */
    size_t piece_count, piece_capacity;
    GArray *groups;
    GHashTable *positions; /* by key: 1 + an index into `groups` */
    struct group *current;

    struct output spill;
    uint64_t spilled;
    GArray *runs;
};

struct groups *groups_new(void)
{
    struct groups *groups = g_new0(struct groups, 1);
    groups->text = output_to_memory();
    groups->groups = g_array_new(false, false, sizeof(struct group));
    groups->positions = id_table_new(nullptr);
    groups->spill.fd = -1;
    groups->runs = g_array_new(false, false, sizeof(struct run));
    return groups;
}

void groups_free(struct groups *groups)
{
    int spill_fd = groups->spill.fd;
    output_close(&groups->spill);
    if (spill_fd >= 0)
        close(spill_fd);
    output_close(&groups->text);
    g_free(groups->pieces);
    g_array_unref(groups->groups);
    g_hash_table_unref(groups->positions);
    g_array_unref(groups->runs);
    g_free(groups);
}

/* End the current piece by starting another, and give the new one's number. */
static uint32_t start_piece(struct groups *groups)
{
    if (groups->piece_count == groups->piece_capacity) {
        groups->piece_capacity = max_u64(2 * groups->piece_capacity, KIB);
        groups->pieces = g_renew(struct piece, groups->pieces, groups->piece_capacity);
    }
    uint32_t start = (uint32_t)output_bytes(&groups->text).size;
    if (groups->current)
        groups->current->head.size += start - groups->pieces[groups->piece_count - 1].start;
    groups->pieces[groups->piece_count] = (struct piece){start, NO_PIECE};
    return (uint32_t)groups->piece_count++;
}

static int by_key(const void *a, const void *b)
{
    return compare_u64(((const struct group *)a)->head.key, ((const struct group *)b)->head.key);
}

static void sort_groups(struct groups *groups)
{
    start_piece(groups);
    groups->current = nullptr;
    g_array_sort(groups->groups, by_key);
}

static void put_group(const struct groups *groups, const struct group *group, struct output *out)
{
    const uint8_t *text = output_bytes(&groups->text).data;
    for (uint32_t i = group->first; i != NO_PIECE; i = groups->pieces[i].next) {
        const struct piece *piece = &groups->pieces[i];
        put_bytes(out, (struct evl_bytes){text + piece->start, piece[1].start - piece->start});
    }
}

static void spill_run(struct groups *groups)
{
    if (groups->spill.fd < 0)
        groups->spill = output_to_temporary_file();
    sort_groups(groups);
    struct run run = {.offset = groups->spilled};
    for (guint i = 0; i < groups->groups->len; i++) {
        const struct group *group = &g_array_index(groups->groups, struct group, i);
        put_bytes(&groups->spill,
                  (struct evl_bytes){(const uint8_t *)&group->head, sizeof group->head});
        put_group(groups, group, &groups->spill);
        groups->spilled += sizeof group->head + group->head.size;
    }
    run.end = groups->spilled;
    g_array_append_val(groups->runs, run);

    groups->text.at = groups->text.start;
    groups->piece_count = 0;
    g_array_set_size(groups->groups, 0);
    g_hash_table_remove_all(groups->positions);
}

struct output *groups_output(struct groups *groups, uint64_t key)
{
    if (UNLIKELY(output_bytes(&groups->text).size >= RUN_SIZE))
        spill_run(groups);
    if (groups->current && groups->current->head.key == key)
        return &groups->text;

    uint32_t piece = start_piece(groups);
    size_t position = id_of_key(g_hash_table_lookup(groups->positions, id_key(key)));
    if (position == 0) {
        struct group group = {.head.key = key, .first = piece};
        position = g_array_append_val(groups->groups, group)->len;
        g_hash_table_insert(groups->positions, id_key(key), id_key(position));
    }
    struct group *group = &g_array_index(groups->groups, struct group, position - 1);
    if (group->first != piece)
        groups->pieces[group->last].next = piece;
    group->last = piece;
    groups->current = group;
    return &groups->text;
}

/* Up to `size` of a run's next bytes, and at least one. */
static struct evl_bytes read_run(struct run *run, int fd, size_t size)
{
    if (run->unread.size == 0) {
        size_t wanted = min_u64(run->buffer_size, run->end - run->offset);
        if (evl_read_all_at(fd, run->buffer, wanted, run->offset) != (ssize_t)wanted)
            fail("cannot read a temporary file back: %s", strerror(errno));
        run->offset += wanted;
        run->unread = (struct evl_bytes){run->buffer, wanted};
    }
    struct evl_bytes bytes = {run->unread.data, min_u64(size, run->unread.size)};
    run->unread = bytes_after(run->unread, bytes.size);
    return bytes;
}

static bool read_head(struct run *run, int fd)
{
    if (run->unread.size == 0 && run->offset == run->end)
        return false;
    for (size_t done = 0; done < sizeof run->head;) {
        struct evl_bytes bytes = read_run(run, fd, sizeof run->head - done);
        memcpy((uint8_t *)&run->head + done, bytes.data, bytes.size);
        done += bytes.size;
    }
    return true;
}

/* Of two runs at one key, the one that was written first goes first. */
static int by_next_group(const void *a, const void *b, void *)
{
    const struct run *one = a;
    const struct run *other = b;
    int order = compare_u64(one->head.key, other->head.key);
    return order != 0 ? order : compare_u64(one->end, other->end);
}

static void merge_runs(struct groups *groups, struct output *out,
                       void (*put_heading)(struct output *out, uint64_t key))
{
    int fd = groups->spill.fd;
    size_t buffer_size = CLAMP(MERGE_MEMORY / groups->runs->len, SMALLEST_READ, LARGEST_READ);
    g_autofree uint8_t *buffers = g_malloc_n(groups->runs->len, buffer_size);
    g_autoptr(GSequence) queue = g_sequence_new(nullptr);
    for (guint i = 0; i < groups->runs->len; i++) {
        struct run *run = &g_array_index(groups->runs, struct run, i);
        run->buffer = buffers + (i * buffer_size);
        run->buffer_size = buffer_size;
        if (read_head(run, fd))
            g_sequence_insert_sorted(queue, run, by_next_group, nullptr);
    }

    bool is_started = false;
    uint64_t key = 0;
    while (!g_sequence_is_empty(queue)) {
        GSequenceIter *first = g_sequence_get_begin_iter(queue);
        struct run *run = g_sequence_get(first);
        if (!is_started || run->head.key != key)
            put_heading(out, run->head.key);
        is_started = true;
        key = run->head.key;
        for (uint64_t left = run->head.size; left > 0;) {
            struct evl_bytes bytes = read_run(run, fd, left);
            put_bytes(out, bytes);
            left -= bytes.size;
        }
        if (read_head(run, fd))
            g_sequence_sort_changed(first, by_next_group, nullptr);
        else
            g_sequence_remove(first);
    }
}

void groups_print(struct groups *groups, struct output *out,
                  void (*put_heading)(struct output *out, uint64_t key))
{
    if (groups->runs->len > 0) {
        spill_run(groups);
        output_flush(&groups->spill);
        merge_runs(groups, out, put_heading);
        return;
    }
    sort_groups(groups);
    for (guint i = 0; i < groups->groups->len; i++) {
        const struct group *group = &g_array_index(groups->groups, struct group, i);
        put_heading(out, group->head.key);
        put_group(groups, group, out);
    }
}
