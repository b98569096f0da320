#include "sql/database_file.h"

#include "sql/store.h"
#include "support/temporaries.h"

#include <errno.h>
#include <unistd.h>

struct database_file {
    struct output_file *file;
    const struct relation *const *relations;
    struct store store;
    int spool_fd; /* -1 if SQLite writes the output itself */
};

/* SQLite seeks, so what goes to a pipe or a compressor is built in a file that has no name. */
static void open_spool(struct database_file *database)
{
    g_autofree char *path = g_build_filename(g_get_tmp_dir(), "evlog-XXXXXX", nullptr);
    add_temporary(path);
    database->spool_fd = g_mkstemp(path);
    if (database->spool_fd < 0)
        fail("cannot create %s: %s", TEMPORARY_NAME, strerror(errno));
    database->store = store_open(path, TEMPORARY_NAME);
    unlink(path);
    forget_temporary(path);
}

static void copy_spool(int fd, struct output *out)
{
    constexpr size_t piece = 64 * KIB;
    for (ssize_t size; (size = read(fd, output_room(out, piece), piece)) != 0; out->at += size) {
        if (size < 0)
            fail("cannot read %s: %s", TEMPORARY_NAME, strerror(errno));
    }
    close(fd);
}

struct database_file *database_file_begin(struct output_file *file,
                                          const struct relation *const *relations)
{
    struct database_file *database = g_new(struct database_file, 1);
    *database = (struct database_file){file, relations, .spool_fd = -1};
    if (file->temporary_path && !file->out.packer) {
        /* A relative path that starts with "file:" would be taken for a URI. */
        g_autofree char *path = g_path_is_absolute(file->temporary_path)
                                    ? g_strdup(file->temporary_path)
                                    : g_strconcat("./", file->temporary_path, nullptr);
        database->store = store_open(path, file->name);
    } else {
        open_spool(database);
    }
    for (; *relations; relations++) {
        g_autofree char *declaration = table_declaration(*relations, ALL_COLUMNS);
        store_run(database->store, declaration);
    }
    return database;
}

void database_file_add(struct database_file *database, const struct input *input)
{
    for (const struct relation *const *relation = database->relations; *relation; relation++) {
        struct table_reading reading = {*relation, input, 1, evl_select_all()};
        store_rows(database->store, &reading, ALL_COLUMNS, false);
        reading_end(&reading);
    }
}

void database_file_end(struct database_file *database)
{
    store_commit(database->store);
    sqlite3_close(database->store.database);
    if (database->spool_fd >= 0)
        copy_spool(database->spool_fd, &database->file->out);
    g_free(database);
}
