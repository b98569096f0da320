#include "cli/editing.h"
#include "cli/serving.h"
#include "cli/terminal.h"
#include "demo/demos.h"

static const struct option_spec LIST_OPTION = {"list", nullptr, "Name the traces"};

static void list_demos(void)
{
    struct output out = output_to_stdout();
    for (const struct demo *demo = DEMOS; demo->name; demo++)
        put_format(&out, "%-14s%s\n", demo->name, demo->description);
    output_close(&out);
}

static const struct demo *demo_named(const char *name)
{
    for (const struct demo *demo = DEMOS; demo->name; demo++) {
        if (g_str_equal(demo->name, name))
            return demo;
    }
    fail_usage("there is no demo \"%s\"\nList them with: evlog demo --list", name);
}

static enum exit_code run(const struct arguments *arguments)
{
    if (has_option(arguments, &LIST_OPTION)) {
        list_demos();
        return EXIT_DONE;
    }
    const struct demo *demo =
        arguments->operand_count > 0 ? demo_named(last_operand(arguments)) : DEMOS;
    if (has_option(arguments, &LOG_OUTPUT_OPTION)) {
        struct output_file file =
            open_log_output(option_value(arguments, &LOG_OUTPUT_OPTION), nullptr, 0);
        demo->write(&file.out, demo);
        output_file_finish(&file);
        return EXIT_DONE;
    }
    struct serving serving = serving_wanted(arguments, demo->name);
    struct output bytes = output_to_memory();
    demo->write(&bytes, demo);
    enum exit_code code =
        serve_log(&serving, log_open_memory(demo->name, output_bytes(&bytes)), nullptr);
    output_close(&bytes);
    return code;
}

const struct command DEMO_COMMAND = {
    .name = "demo",
    .operands = "[DEMO]",
    .most_operands = 1,
    .purpose = "Open a built-in trace in the browser",
    .details = "The default, tour, shows most of what the page can do. The others are so plain "
               "that the right picture of each is known. -o writes the trace to a file instead.",
    .examples = "evlog demo\n"
                "evlog demo --list\n"
                "evlog demo caps-8 -o turns.eventlog",
    .options = OPTIONS(&LIST_OPTION, SERVING_OPTIONS, &LOG_OUTPUT_OPTION),
    .run = run,
};
