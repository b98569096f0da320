#include "harness.h"

#include "base/file.h"
#include "cli/command.h"
#include "survival.h"

#include <fcntl.h>
#include <ftw.h>
#include <getopt.h>
#include <stdio.h>
#include <unistd.h>

static char *working_folder;

static void check_message(const char *text, bool)
{
    REQUIRE(g_utf8_validate(text, -1, nullptr) && !strchr(text, '\033'));
    if (getenv("EVLOG_FUZZ_VERBOSE"))
        fputs(text, stderr);
}

static int run_command(void *state)
{
    char **words = state;
    const struct command *command = command_named(words[0]);
    optind = 0;
    struct arguments arguments = parse_arguments(command, (int)g_strv_length(words), words);
    enum exit_code code = command->run(&arguments);
    arguments_free(&arguments);
    return code;
}

enum exit_code run_words(char **words)
{
    divert_messages(check_message);
    /* libFuzzer's own paths may be relative. */
    g_autofree char *home = g_get_current_dir();
    REQUIRE(chdir(working_folder) == 0);
    lseek(STDIN_FILENO, 0, SEEK_SET);
    lseek(STDOUT_FILENO, 0, SEEK_SET);
    int code = survive_exit(run_command, (void *)words);
    REQUIRE(chdir(home) == 0);
    REQUIRE(code >= EXIT_DONE && code <= EXIT_DAMAGED);
    return code;
}

enum exit_code run_line(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *line = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_auto(GStrv) words = nullptr;
    REQUIRE(g_shell_parse_argv(line, nullptr, &words, nullptr));
    enum exit_code code = run_words(words);
    if (getenv("EVLOG_FUZZ_VERBOSE"))
        fprintf(stderr, "evlog %s: exit %d\n", line, code);
    return code;
}

struct evl_bytes read_output(void)
{
    size_t size = (size_t)lseek(STDOUT_FILENO, 0, SEEK_CUR);
    uint8_t *bytes = g_malloc(size + 1);
    REQUIRE(evl_read_all_at(STDOUT_FILENO, bytes, size, 0) == (ssize_t)size);
    return (struct evl_bytes){bytes, size};
}

void write_input(struct evl_bytes bytes)
{
    lseek(STDIN_FILENO, 0, SEEK_SET);
    REQUIRE(evl_write_all(STDIN_FILENO, bytes.data, bytes.size));
    REQUIRE(ftruncate(STDIN_FILENO, (off_t)bytes.size) == 0);
}

static int remove_entry(const char *path, const struct stat *, int, struct FTW *)
{
    return remove(path);
}

static void remove_working_folder(void)
{
    constexpr int most_open_folders = 8;
    nftw(working_folder, remove_entry, most_open_folders, FTW_DEPTH | FTW_PHYS);
}

static void open_as(int standard_fd, const char *path)
{
    int fd = open(path, O_RDWR | O_CREAT, 0600);
    REQUIRE(fd >= 0 && dup2(fd, standard_fd) == standard_fd);
    close(fd);
}

[[gnu::weak]] void fuzz_set_up(void)
{
}

/* NOLINTBEGIN(misc-use-internal-linkage): libFuzzer calls these */
int LLVMFuzzerInitialize(int *, char ***)
{
    working_folder = g_dir_make_tmp("evlog-fuzz-XXXXXX", nullptr);
    REQUIRE(working_folder);
    atexit(remove_working_folder);
    g_autofree char *input = g_build_filename(working_folder, "in", nullptr);
    open_as(STDIN_FILENO, input);
    g_autofree char *output = g_build_filename(working_folder, "out", nullptr);
    open_as(STDOUT_FILENO, output);
    /* GLib's criticals are misuse of it, such as an index out of range. */
    g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL);
    divert_messages(check_message);
    fuzz_set_up();
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz((struct evl_bytes){data, size});
    return 0;
}
/* NOLINTEND(misc-use-internal-linkage) */
