#include "cli/command.h"
#include "cli/completion.h"
#include "cli/help.h"
#include "cli/man_pages.h"
#include "cli/terminal.h"

#include <evlog/evlog.h>
#include <stdio.h>
#include <unistd.h>

[[noreturn]] static void fail_to_know(const char *word)
{
    fail_usage("\"%s\" is neither a command nor a file\nSee: evlog --help", word);
}

static enum exit_code print_help(const char *topic)
{
    if (topic && !command_named(topic))
        fail_to_know(topic);
    if (topic)
        print_command_help(command_named(topic));
    else
        print_program_help();
    return EXIT_DONE;
}

static enum exit_code run(const struct command *command, int argc, char **argv)
{
    struct arguments arguments = parse_arguments(command, argc, argv);
    enum exit_code code = command->run(&arguments);
    arguments_free(&arguments);
    return code;
}

int main(int argc, char **argv)
{
    report_fatal_errors();
    if (argc < 2)
        fail_usage("name an eventlog, or a command\nUsage: %s\nSee: evlog --help",
                   PROGRAM_HELP.usage);
    const char *word = argv[1];
    if (asks_for_help(word))
        return print_help(argv[2]);
    if (strcmp(word, "--version") == 0) {
        struct output out = output_to_stdout();
        put_format(&out, "evlog %s\n", evl_library_version());
        output_close(&out);
        return EXIT_DONE;
    }
    /* These two are for the shells' scripts and for the build, so the help leaves them out. */
    if (strcmp(word, "--complete") == 0 && argc > 2) {
        print_completions(argv + 2);
        return EXIT_DONE;
    }
    if (strcmp(word, "--man-pages") == 0 && argc == 3) {
        write_man_pages(argv[2]);
        return EXIT_DONE;
    }

    const struct command *command = command_named(word);
    if (command)
        return run(command, argc - 1, argv + 1);
    bool could_be_path = word[0] == '-' || strpbrk(word, "./") || access(word, F_OK) == 0;
    if (!could_be_path)
        fail_to_know(word);
    return run(&SUMMARY_COMMAND, argc, argv);
}
