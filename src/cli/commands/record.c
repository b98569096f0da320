#include "cli/analysing.h"
#include "cli/budgets.h"
#include "live/copies.h"
#include "live/launch.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static const struct option_spec HEAP = {"heap", nullptr,
                                        "Take a heap profile by closure type (-hT)"};
static const struct option_spec SPARKS = {"sparks", nullptr, "Log every spark (-lf)"};
static const struct option_spec OUTPUT = {
    "output", "FILE", "Where the log goes (default: PROGRAM.eventlog, numbered if that exists)",
    'o'};

static char *path_wanted(const struct arguments *arguments)
{
    const char *path = option_value(arguments, &OUTPUT);
    if (!path) {
        g_autofree char *program = g_path_get_basename(arguments->operands[0]);
        g_autofree char *usual = g_strconcat(program, ".eventlog", nullptr);
        return unused_name(usual);
    }
    if (strcmp(path, "-") == 0 || *path == '\0')
        fail_command(arguments->command, "--output needs the name of a file");
    if (lstat(path, &(struct stat){}) == 0)
        fail("%s exists already\nRecord to another name, or remove it first.", path);
    return g_strdup(path);
}

static void check_before_running(const struct arguments *arguments, const char *path)
{
    g_autofree char *folder = g_path_get_dirname(path);
    if (access(folder, W_OK | X_OK) != 0)
        fail("cannot create %s: %s\nWith -o, name a file in a folder that you can write to.", path,
             strerror(errno));
    bool is_for_rts = false;
    for (char **word = arguments->operands + 1;
         *word && !g_str_equal(*word, "--RTS") && !g_str_equal(*word, "--"); word++) {
        is_for_rts = g_str_equal(*word, "+RTS") || (is_for_rts && !g_str_equal(*word, "-RTS"));
        if (is_for_rts && g_str_has_prefix(*word, "-ol"))
            fail_command(arguments->command, "name the log with evlog's -o, and not with %s",
                         *word);
    }
    if (runtime_of(arguments->operands[0]) == RUNTIME_CANNOT_LOG)
        fail("%s was linked without eventlog support\n"
             "Link it with -eventlog -rtsopts: in a .cabal file, add them to the executable's "
             "ghc-options.",
             arguments->operands[0]);
}

static GPtrArray *rts_flags_wanted(const struct arguments *arguments, const char *path)
{
    GPtrArray *flags = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(flags, g_strdup(has_option(arguments, &SPARKS) ? "-lf" : "-l"));
    g_ptr_array_add(flags, g_strconcat("-ol", path, nullptr));
    if (has_option(arguments, &HEAP))
        g_ptr_array_add(flags, g_strdup("-hT"));
    return flags;
}

/* The runtime also writes PROGRAM.hp, and takes no other name for it. */
static void set_old_profile_aside(const char *program)
{
    g_autofree char *name = g_path_get_basename(program);
    g_autofree char *path = g_strconcat(name, ".hp", nullptr);
    g_autofree char *aside = unused_name(path);
    if (strcmp(path, aside) == 0)
        return;
    if (rename(path, aside) != 0)
        fail("cannot move %s out of the way of the new profile: %s", path, strerror(errno));
    print_notice("the old %s is now %s", path, aside);
}

static void explain_missing_log(const char *program)
{
    if (runtime_of(program) == RUNTIME_CAN_LOG)
        print_error("%s wrote no eventlog\n"
                    "Unless it has refused one of your own RTS flags above, link it with -rtsopts: "
                    "in a .cabal file, add that to the executable's ghc-options.",
                    program);
    else
        print_error(
            "%s wrote no eventlog\n"
            "Name the Haskell program itself, such as \"$(cabal list-bin NAME)\", and link it "
            "with -rtsopts, and before GHC 9.4 with -eventlog too.",
            program);
}

/* An error in reading the log ends the program, but must not hide that of the one recorded. */
static int status_to_keep;

static void keep_status(void)
{
    if (status_to_keep != 0)
        _exit(status_to_keep);
}

static enum exit_code run(const struct arguments *arguments)
{
    const char *program = arguments->operands[0];
    struct results results = results_wanted(arguments, "generations");
    g_autoptr(GArray) budgets = budgets_wanted(arguments, false);
    g_autofree char *path = path_wanted(arguments);
    check_before_running(arguments, path);

    g_autoptr(GPtrArray) flags = rts_flags_wanted(arguments, path);
    if (has_option(arguments, &HEAP))
        set_old_profile_aside(program);
    /* JSON and CSV must have standard output to themselves. */
    struct outcome outcome = launch(arguments->operands, flags,
                                    results.format == FORMAT_TEXT ? STDOUT_FILENO : STDERR_FILENO);
    if (outcome.signal_number != 0)
        print_warning("%s was ended by a signal: %s", program, strsignal(outcome.signal_number));
    if (access(path, F_OK) != 0) {
        explain_missing_log(program);
        return outcome.status != 0 ? outcome.status : EXIT_FAILED;
    }
    print_notice("the log is %s", path);
    status_to_keep = outcome.status;
    atexit(keep_status);
    signal(SIGPIPE, SIG_IGN);
    enum exit_code code = summarise(arguments, path, results, budgets);
    status_to_keep = 0;
    return outcome.status != 0 ? outcome.status : code;
}

const struct command RECORD_COMMAND = {
    .name = "record",
    .operands = "-- PROGRAM [ARGUMENT...]",
    .fewest_operands = 1,
    .most_operands = SIZE_MAX,
    .purpose = "Run a Haskell program with logging on, and summarise its log",
    .details =
        "The program must be linked with -rtsopts, and before GHC 9.4 with -eventlog. It may "
        "have RTS flags of its own. If it fails, its exit status is kept.",
    .examples = "evlog record -- ./app input.txt +RTS -N4\n"
                "evlog record --heap -o leak.eventlog -- \"$(cabal list-bin app)\"\n"
                "evlog record --fail-if 'max_pause_ns>10ms' -- ./app",
    .options = OPTIONS(&HEAP, &SPARKS, &OUTPUT, RESULT_OPTIONS, &FAIL_IF_OPTION),
    .run = run,
};
