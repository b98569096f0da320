#include "cli/help.h"

#include "cli/terminal.h"

static void put_entry(struct page *page, const char *name, int width, const char *text)
{
    g_autofree char *lead = g_strdup_printf("  %-*s  ", width, name);
    page_paragraph(page, STYLE_PLAIN, lead, bytes_of(text));
}

static void put_examples(struct page *page, const char *examples)
{
    page_heading(page, "Examples", nullptr);
    g_auto(GStrv) lines = g_strsplit(examples, "\n", 0);
    for (char **line = lines; *line; line++)
        put_format(page->out, "  %s\n", *line);
}

void print_program_help(const struct command *const *commands)
{
    struct output out = output_to_stdout();
    struct page page = page_for_stdout(&out);
    page_heading(&page, "evlog", "reads a GHC eventlog, and says why the program is slow");
    page_heading(&page, "Usage", "evlog [COMMAND] [OPTION...] FILE");
    page_paragraph(
        &page, STYLE_PLAIN, "  ",
        bytes_of("With no command, it runs summary. FILE may be compressed, a FIFO, or - "
                 "for standard input. `evlog COMMAND --help` tells more, and "
                 "`evlog --version` gives the version."));

    page_heading(&page, "Commands", nullptr);
    int width = 0;
    for (size_t i = 0; commands[i]; i++)
        width = MAX(width, (int)strlen(commands[i]->name));
    for (size_t i = 0; commands[i]; i++)
        put_entry(&page, commands[i]->name, width, commands[i]->purpose);

    put_examples(&page, "./app +RTS -l -RTS\n"
                        "evlog app.eventlog\n"
                        "evlog show --from 1.5s --to 1.6s app.eventlog");
    page_heading(&page, "Exit codes", nullptr);
    put_entry(&page, "0", 1, "Done. A log that stops early gets a warning");
    put_entry(&page, "1", 1, "Failed, or a validator or a budget said no");
    put_entry(&page, "2", 1, "Wrong usage");
    put_entry(&page, "3", 1, "Results were printed, but damaged bytes had to be skipped");
    output_close(&out);
}

static char *synopsis_of(const struct option_spec *option)
{
    g_autofree char *letter = option->letter ? g_strdup_printf("-%c, ", option->letter) : nullptr;
    return g_strdup_printf("%s--%s%s%s", letter ? letter : "", option->name,
                           option->value ? " " : "", option->value ? option->value : "");
}

static void put_options(struct page *page, const struct option_spec *const *options)
{
    page_heading(page, "Options", nullptr);
    int width = (int)strlen("-h, --help");
    for (size_t i = 0; options[i]; i++) {
        g_autofree char *synopsis = synopsis_of(options[i]);
        width = MAX(width, (int)strlen(synopsis));
    }
    for (size_t i = 0; options[i]; i++) {
        g_autofree char *synopsis = synopsis_of(options[i]);
        put_entry(page, synopsis, width, options[i]->help);
    }
    put_entry(page, "-h, --help", width, "Show this help");
}

void print_command_help(const struct command *command)
{
    struct output out = output_to_stdout();
    struct page page = page_for_stdout(&out);
    g_autofree char *usage =
        g_strdup_printf("evlog %s [OPTION...] %s", command->name, command->operands);
    page_heading(&page, "Usage", usage);

    g_autofree char *text = g_strdup_printf("%s. %s", command->purpose, command->details);
    g_auto(GStrv) paragraphs = g_strsplit(text, "\n", 0);
    for (char **paragraph = paragraphs; *paragraph; paragraph++) {
        put_char(&out, '\n');
        page_paragraph(&page, STYLE_PLAIN, "", bytes_of(*paragraph));
    }
    put_options(&page, command->options);
    put_examples(&page, command->examples);
    output_close(&out);
}
