#include "live/launch.h"

#include "base/util.h"
#include "support/message.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

enum { EXIT_CANNOT_RUN = 126, EXIT_NOT_FOUND = 127, EXIT_FOR_SIGNALS = 128 };

static const int PASSED_SIGNALS[] = {SIGINT, SIGQUIT, SIGTERM, SIGHUP, SIGALRM};

static volatile sig_atomic_t child;

/*
 * A second interrupt kills a Haskell program before it flushes its log. The terminal's has reached
 * it already. So may one that a process sent, which is passed on only if it then keeps running.
 */
static void pass_on(int signal_number, siginfo_t *info, void *)
{
    bool is_from_keyboard =
        (signal_number == SIGINT || signal_number == SIGQUIT) && info->si_code != SI_USER;
    if (child <= 0 || is_from_keyboard)
        return;
    if (signal_number == SIGINT)
        alarm(1);
    else
        kill(child, signal_number == SIGALRM ? SIGINT : signal_number);
}

/* They come first, so that the user's own flags win, and "--RTS" or "--" cannot hide them. */
static GPtrArray *with_rts_flags(char *const *command, const GPtrArray *rts_flags)
{
    GPtrArray *words = g_ptr_array_new_null_terminated(1, nullptr, true);
    g_ptr_array_add(words, command[0]);
    g_ptr_array_add(words, "+RTS");
    g_ptr_array_extend(words, (GPtrArray *)rts_flags, nullptr, nullptr);
    g_ptr_array_add(words, "-RTS");
    for (char *const *word = command + 1; *word; word++)
        g_ptr_array_add(words, *word);
    return words;
}

static pid_t spawn(char *const *words, const sigset_t *mask, int output_fd)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, output_fd, STDOUT_FILENO);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    posix_spawnattr_setsigmask(&attributes, mask);
    pid_t pid;
    int error = posix_spawnp(&pid, words[0], &actions, &attributes, words, environ);
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    if (error == 0)
        return pid;
    bool is_here = error == ENOENT && !strchr(words[0], '/') && access(words[0], X_OK) == 0;
    print_error("cannot run %s: %s\n%s", words[0], strerror(error),
                is_here ? "Put ./ before the name of a program in this folder."
                        : "Name a compiled Haskell program, such as \"$(cabal list-bin NAME)\".");
    exit(error == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN);
}

struct outcome launch(char *const *command, const GPtrArray *rts_flags, int output_fd)
{
    /* They wait while it starts, so that it inherits the usual handling and none is lost. */
    sigset_t passed, usual_mask;
    sigemptyset(&passed);
    for (size_t i = 0; i < COUNT_OF(PASSED_SIGNALS); i++)
        sigaddset(&passed, PASSED_SIGNALS[i]);
    sigprocmask(SIG_BLOCK, &passed, &usual_mask);
    signal(SIGCHLD, SIG_DFL);
    g_autoptr(GPtrArray) words = with_rts_flags(command, rts_flags);
    child = spawn((char *const *)words->pdata, &usual_mask, output_fd);

    struct sigaction passing = {.sa_sigaction = pass_on, .sa_flags = SA_SIGINFO | SA_RESTART};
    struct sigaction usual[COUNT_OF(PASSED_SIGNALS)];
    for (size_t i = 0; i < COUNT_OF(PASSED_SIGNALS); i++)
        sigaction(PASSED_SIGNALS[i], &passing, &usual[i]);
    sigprocmask(SIG_SETMASK, &usual_mask, nullptr);
    int status;
    if (waitpid(child, &status, 0) < 0)
        fail("cannot wait for %s: %s", command[0], strerror(errno));
    child = 0;
    alarm(0);
    for (size_t i = 0; i < COUNT_OF(PASSED_SIGNALS); i++)
        sigaction(PASSED_SIGNALS[i], &usual[i], nullptr);

    if (WIFSIGNALED(status))
        return (struct outcome){EXIT_FOR_SIGNALS + WTERMSIG(status), WTERMSIG(status)};
    return (struct outcome){WEXITSTATUS(status)};
}

static bool mentions(GMappedFile *file, const char *text)
{
    size_t size = g_mapped_file_get_length(file);
    return size > 0 && memmem(g_mapped_file_get_contents(file), size, text, strlen(text));
}

/* Each runtime has its own complaints, and these survive `strip`. */
enum runtime runtime_of(const char *program)
{
    g_autofree char *path = g_find_program_in_path(program);
    g_autoptr(GMappedFile) file = path ? g_mapped_file_new(path, false, nullptr) : nullptr;
    if (!file || !mentions(file, "RTS options are disabled"))
        return RUNTIME_UNKNOWN;
    return mentions(file, "to be built with -eventlog") ? RUNTIME_CANNOT_LOG : RUNTIME_CAN_LOG;
}
