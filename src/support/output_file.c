#include "support/output_file.h"

#include "support/message.h"
#include "support/temporaries.h"
#include "support/text.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static constexpr mode_t NEW_FILE_MODE = 0666;
static constexpr mode_t NEW_FOLDER_MODE = 0777;

static bool is_standard_stream(const char *path)
{
    return strcmp(path, "-") == 0;
}

static bool find_file(const char *path, int standard_fd, struct stat *status)
{
    return (is_standard_stream(path) ? fstat(standard_fd, status) : stat(path, status)) == 0;
}

static bool is_same_file(const struct stat *one, const struct stat *other)
{
    return one->st_dev == other->st_dev && one->st_ino == other->st_ino;
}

void refuse_to_replace(const char *path, char *const *inputs, size_t input_count)
{
    struct stat output;
    if (!find_file(path, STDOUT_FILENO, &output) || !S_ISREG(output.st_mode))
        return;
    for (size_t i = 0; i < input_count; i++) {
        struct stat input;
        if (find_file(inputs[i], STDIN_FILENO, &input) && is_same_file(&input, &output))
            fail_usage("the output %s is also an input\nGive the output another name.", path);
    }
}

/* NOLINTNEXTLINE(misc-no-recursion): once for each part of the path */
void output_folder_make(const char *path)
{
    if (access(path, F_OK) == 0)
        return;
    g_autofree char *parent = g_path_get_dirname(path);
    if (strlen(parent) < strlen(path))
        output_folder_make(parent);
    add_temporary(g_strdup(path));
    /* Another export may be making the same one. */
    if (mkdir(path, NEW_FOLDER_MODE) != 0 && errno != EEXIST)
        fail("cannot create %s: %s\nName a folder that you can write to.", path, strerror(errno));
}

/* It is in the same folder as `path`, because a rename cannot cross file systems. */
static int create_temporary(struct output_file *file, mode_t mode)
{
    g_autofree char *folder = g_path_get_dirname(file->path);
    file->temporary_path = g_build_filename(folder, ".evlog-XXXXXX", nullptr);
    add_temporary(file->temporary_path);
    int fd = g_mkstemp_full(file->temporary_path, O_WRONLY | O_CLOEXEC, (int)mode);
    if (fd < 0)
        forget_temporary(file->temporary_path);
    return fd;
}

/* Writing to a symbolic link replaces the file that it points to, and keeps the link. */
static char *resolved_path(const char *path)
{
    char resolved[PATH_MAX];
    return g_strdup(realpath(path, resolved) ? resolved : path);
}

struct output_file output_file_open(const char *path, char *const *inputs, size_t input_count)
{
    if (*path == '\0')
        fail_usage("the output needs a name\nGive a file, or - for standard output.");
    refuse_to_replace(path, inputs, input_count);
    struct output_file file = {
        .name = text_for_terminal(bytes_of(is_standard_stream(path) ? "standard output" : path)),
    };
    struct stat old;
    bool exists = stat(path, &old) == 0;
    int fd;
    struct stat standard;
    /* It may be /dev/stdout, and a file that the shell is adding to. */
    if (is_standard_stream(path) ||
        (exists && fstat(STDOUT_FILENO, &standard) == 0 && is_same_file(&old, &standard))) {
        fd = dup(STDOUT_FILENO);
    } else if (exists && !S_ISREG(old.st_mode)) {
        fd = open(path, O_WRONLY | O_CLOEXEC);
    } else {
        file.path = resolved_path(path);
        fd = create_temporary(&file, exists ? old.st_mode & NEW_FILE_MODE : NEW_FILE_MODE);
    }
    if (fd < 0)
        fail("cannot create %s: %s\nName a file in a folder that you can write to.", file.name,
             strerror(errno));
    file.out = output_to_fd(fd, file.name);
    return file;
}

[[noreturn]] static void fail_to_finish(const struct output_file *file)
{
    fail("cannot write to %s: %s", file->name, strerror(errno));
}

void output_file_close(struct output_file *file)
{
    int fd = file->out.fd;
    output_close(&file->out);
    if (close(fd) != 0)
        fail_to_finish(file);
}

void output_file_finish(struct output_file *file)
{
    if (file->out.fd >= 0)
        output_file_close(file);
    if (file->path && rename(file->temporary_path, file->path) != 0)
        fail_to_finish(file);
    if (file->path)
        forget_temporary(file->temporary_path);
    g_clear_pointer(&file->temporary_path, g_free);
    g_clear_pointer(&file->path, g_free);
    g_clear_pointer(&file->name, g_free);
}
