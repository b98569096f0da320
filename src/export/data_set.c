#include "export/data_set.h"

#include "export/row_writer.h"
#include "export/scan.h"
#include "export/tables/events.h"
#include "support/output_file.h"

#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <unistd.h>

/* An engine gives a whole gzip file to one core, so a long log is cut into parts. */
static constexpr uint64_t ROWS_PER_PART = 2'000'000;

struct partition {
    char *folder;
    unsigned part_count;
    bool is_open;
    struct output_file file;
    struct row_writer writer;
    GArray *written; /* struct output_file: the closed parts of all the log's partitions */
};

/* The name comes from outside. Escaped, it is one plain component of a path. */
static char *log_component(const struct input *input)
{
    g_autofree char *escaped = g_uri_escape_string(input->name, nullptr, true);
    char *component = g_strconcat("log=", escaped, nullptr);
    if (strlen(component) > NAME_MAX)
        fail("%s is too long to name a partition\n"
             "Give the file by a shorter path, or call it something else with --name.",
             input->name);
    return component;
}

/* `type` is null but for events. */
static char *folder_of(const struct data_set *set, const struct relation *relation,
                       const char *type, const struct input *input)
{
    g_autofree char *log = log_component(input);
    g_autofree char *by_type = type ? g_strconcat("type=", type, nullptr) : g_strdup("");
    return g_build_filename(set->folder, relation->name, by_type, log, nullptr);
}

static char *part_path(const char *folder, unsigned number)
{
    return g_strdup_printf("%s/part-%05u.json.gz", folder, number);
}

static bool has_part(const char *folder, unsigned number)
{
    g_autofree char *path = part_path(folder, number);
    return access(path, F_OK) == 0;
}

/*
 * The last goes first, so that an interruption leaves no gap. The result is whether there were any.
 */
static bool remove_parts(const struct data_set *set, const char *folder)
{
    unsigned count = 0;
    while (has_part(folder, count))
        count++;
    for (unsigned number = count; number-- > 0;) {
        g_autofree char *path = part_path(folder, number);
        refuse_to_replace(path, set->input_paths, set->input_count);
        if (unlink(path) != 0)
            fail("cannot replace %s: %s\nName a folder that you can write to.", path,
                 strerror(errno));
    }
    if (count > 0)
        rmdir(folder);
    return count > 0;
}

static bool remove_relation(const struct data_set *set, const struct relation *relation,
                            const struct input *input)
{
    if (relation != events_relation()) {
        g_autofree char *folder = folder_of(set, relation, nullptr, input);
        return remove_parts(set, folder);
    }
    bool has_removed = false;
    for (unsigned id = 0; id < EVL_ID_COUNT; id++) {
        if (!event_type_name(id))
            continue;
        g_autofree char *folder = folder_of(set, relation, event_type_name(id), input);
        has_removed |= remove_parts(set, folder);
    }
    return has_removed;
}

static void open_part(const struct data_set *set, struct partition *partition,
                      const char *const *names, size_t column_count)
{
    output_folder_make(partition->folder);
    g_autofree char *path = part_path(partition->folder, partition->part_count++);
    partition->file = output_file_open(path, set->input_paths, set->input_count);
    output_pack_as(&partition->file.out, path);
    partition->writer =
        row_writer_begin(&JSON_LINES_FOR_ENGINES, &partition->file.out, names, column_count);
    partition->is_open = true;
}

static void close_part(struct partition *partition)
{
    row_writer_end(&partition->writer);
    output_file_close(&partition->file);
    g_array_append_val(partition->written, partition->file);
    partition->is_open = false;
}

static void partition_free(void *item)
{
    struct partition *partition = item;
    if (partition->is_open)
        close_part(partition);
    g_free(partition->folder);
    g_free(partition);
}

/* With a partition for each type, the events in a file all have the same fields. */
static void write_relation(const struct data_set *set, const struct relation *relation,
                           const struct input *input, GArray *written)
{
    bool is_by_type = relation == events_relation();
    const char *names[MOST_ATTRIBUTES];
    relation_names(relation, names);
    names[LOG_COLUMN] = nullptr;
    if (is_by_type)
        names[EVENT_TYPE_COLUMN] = nullptr;

    /* A type's name is a constant, so its address will do as a key. */
    g_autoptr(GHashTable) partitions =
        g_hash_table_new_full(nullptr, nullptr, nullptr, partition_free);
    struct scan *scan = scan_begin(relation, input, evl_select_all());
    for (const struct row *row; (row = scan_next(scan));) {
        const void *type = is_by_type ? row->data[EVENT_TYPE_COLUMN].text.data : nullptr;
        struct partition *partition = g_hash_table_lookup(partitions, type);
        if (UNLIKELY(!partition)) {
            partition = g_new0(struct partition, 1);
            partition->folder = folder_of(set, relation, type, input);
            partition->written = written;
            g_hash_table_insert(partitions, (void *)type, partition);
        }
        if (UNLIKELY(!partition->is_open))
            open_part(set, partition, names, relation->attribute_count);
        row_writer_put(&partition->writer, row);
        if (UNLIKELY(partition->writer.row_count == ROWS_PER_PART))
            close_part(partition);
    }
    scan_end(scan);
}

/* The old parts give way to the new ones with no signal in between. */
static void replace_parts(const struct data_set *set, const struct input *input, GArray *written)
{
    sigset_t all, usual;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &usual);
    bool has_replaced = false;
    for (size_t i = set->relation_count; i-- > 0;)
        has_replaced |= remove_relation(set, set->relations[i], input);
    for (guint i = 0; i < written->len; i++)
        output_file_finish(&g_array_index(written, struct output_file, i));
    pthread_sigmask(SIG_SETMASK, &usual, nullptr);
    if (has_replaced)
        print_warning("%s already had a log named %s, which this one replaces\n"
                      "To keep both, give each its own --name.",
                      set->folder, input->name);
}

void data_set_add(const struct data_set *set, const struct input *input)
{
    g_autoptr(GArray) written = g_array_new(false, false, sizeof(struct output_file));
    for (size_t i = 0; i < set->relation_count; i++)
        write_relation(set, set->relations[i], input, written);
    replace_parts(set, input, written);
}
