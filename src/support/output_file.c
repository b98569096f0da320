#include "support/output_file.h"

#include "support/message.h"
#include "support/text.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static constexpr mode_t NEW_FILE_MODE = 0666;
static const int FATAL_SIGNALS[] = {SIGHUP, SIGINT, SIGQUIT, SIGPIPE, SIGTERM, SIGXCPU, SIGABRT};

/* A data set has a file open for each type of event. A signal handler reads these. */
enum { MOST_OPEN_FILES = 256 };
static const char *_Atomic temporaries[MOST_OPEN_FILES];

static bool is_standard_stream(const char *path)
{
    return strcmp(path, "-") == 0;
}

static bool find_file(const char *path, int standard_fd, struct stat *status)
{
    return (is_standard_stream(path) ? fstat(standard_fd, status) : stat(path, status)) == 0;
}

void refuse_to_replace(const char *path, char *const *inputs, size_t input_count)
{
    struct stat output;
    if (!find_file(path, STDOUT_FILENO, &output) || !S_ISREG(output.st_mode))
        return;
    for (size_t i = 0; i < input_count; i++) {
        struct stat input;
        if (find_file(inputs[i], STDIN_FILENO, &input) && input.st_dev == output.st_dev &&
            input.st_ino == output.st_ino)
            fail_usage("the output %s is also an input\nGive the output another name.", path);
    }
}

static void remove_temporaries(void)
{
    for (size_t i = 0; i < MOST_OPEN_FILES; i++) {
        const char *path = temporaries[i];
        if (path)
            unlink(path);
    }
}

static void replace_temporary(const char *old, const char *path)
{
    size_t i = 0;
    while (temporaries[i] != old) {
        i++;
        g_assert(i < MOST_OPEN_FILES);
    }
    temporaries[i] = path;
}

static void remove_temporaries_and_die(int signal_number)
{
    remove_temporaries();
    signal(signal_number, SIG_DFL);
    raise(signal_number);
}

static void arrange_clean_up(void)
{
    static bool is_arranged;
    if (is_arranged)
        return;
    is_arranged = true;
    atexit(remove_temporaries);
    /* A limit on file size is then a failed write, with a message. */
    signal(SIGXFSZ, SIG_IGN);
    for (size_t i = 0; i < COUNT_OF(FATAL_SIGNALS); i++) {
        /* Under nohup, a hang-up must stay ignored. */
        if (signal(FATAL_SIGNALS[i], remove_temporaries_and_die) == SIG_IGN)
            signal(FATAL_SIGNALS[i], SIG_IGN);
    }
}

/* It is in the same folder as `path`, because a rename cannot cross file systems. */
static int create_temporary(struct output_file *file, mode_t mode)
{
    arrange_clean_up();
    g_autofree char *folder = g_path_get_dirname(file->path);
    file->temporary_path = g_build_filename(folder, ".evlog-XXXXXX", nullptr);
    replace_temporary(nullptr, file->temporary_path);
    int fd = g_mkstemp_full(file->temporary_path, O_WRONLY | O_CLOEXEC, (int)mode);
    if (fd < 0)
        replace_temporary(file->temporary_path, nullptr);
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
    refuse_to_replace(path, inputs, input_count);
    struct output_file file = {
        .name = text_for_terminal(bytes_of(is_standard_stream(path) ? "standard output" : path)),
    };
    struct stat old;
    bool exists = stat(path, &old) == 0;
    int fd;
    if (is_standard_stream(path)) {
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

void output_file_finish(struct output_file *file)
{
    int fd = file->out.fd;
    output_close(&file->out);
    if (close(fd) != 0 || (file->path && rename(file->temporary_path, file->path) != 0))
        fail("cannot write to %s: %s", file->name, strerror(errno));
    if (file->path)
        replace_temporary(file->temporary_path, nullptr);
    g_clear_pointer(&file->temporary_path, g_free);
    g_clear_pointer(&file->path, g_free);
    g_clear_pointer(&file->name, g_free);
}
