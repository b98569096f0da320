#include "cli/help.h"

#include "cli/terminal.h"

const struct program_help PROGRAM_HELP = {
    .purpose = "reads a GHC eventlog, and says why the program is slow",
    .usage = "evlog [COMMAND] [OPTION...] FILE",
    .details =
        "With no command, it runs summary. FILE may be compressed, a FIFO, or - for standard "
        "input. `evlog COMMAND --help` tells more, and `evlog --version` gives the version.",
    .examples = "./app +RTS -l -RTS\n"
                "evlog app.eventlog\n"
                "evlog show --from 1.5s --to 1.6s app.eventlog",
    .exit_codes =
        (const struct definition[]){
            {"0", "Done. A log that stops early gets a warning"},
            {"1", "Failed, or a validator or a budget said no"},
            {"2", "Wrong usage"},
            {"3", "Results were printed, but damaged bytes had to be skipped"},
            {},
        },
};

bool asks_for_help(const char *word)
{
    return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0 || strcmp(word, "help") == 0;
}

char *usage_of(const struct command *command)
{
    return g_strchomp(g_strdup_printf("evlog %s [OPTION...] %s", command->name, command->operands));
}

char *description_of(const struct command *command)
{
    return g_strdup_printf("%s. %s", command->purpose, command->details);
}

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

void print_program_help(void)
{
    struct output out = output_to_stdout();
    struct page page = page_for_stdout(&out);
    page_heading(&page, "evlog", PROGRAM_HELP.purpose);
    page_heading(&page, "Usage", PROGRAM_HELP.usage);
    page_paragraph(&page, STYLE_PLAIN, "  ", bytes_of(PROGRAM_HELP.details));

    page_heading(&page, "Commands", nullptr);
    int width = 0;
    for (size_t i = 0; COMMANDS[i]; i++)
        width = MAX(width, (int)strlen(COMMANDS[i]->name));
    for (size_t i = 0; COMMANDS[i]; i++)
        put_entry(&page, COMMANDS[i]->name, width, COMMANDS[i]->purpose);

    put_examples(&page, PROGRAM_HELP.examples);
    page_heading(&page, "Exit codes", nullptr);
    for (const struct definition *code = PROGRAM_HELP.exit_codes; code->term; code++)
        put_entry(&page, code->term, 1, code->text);
    output_close(&out);
}

char *synopsis_of(const struct option_spec *option)
{
    g_autofree char *letter = option->letter ? g_strdup_printf("-%c, ", option->letter) : nullptr;
    return g_strdup_printf("%s--%s%s%s", letter ? letter : "", option->name,
                           option->value ? " " : "", option->value ? option->value : "");
}

static void put_options(struct page *page, const struct option_spec *const *options)
{
    page_heading(page, "Options", nullptr);
    g_autofree char *help = synopsis_of(&HELP_OPTION);
    int width = (int)strlen(help);
    for (size_t i = 0; options[i]; i++) {
        g_autofree char *synopsis = synopsis_of(options[i]);
        width = MAX(width, (int)strlen(synopsis));
    }
    for (size_t i = 0; options[i]; i++) {
        g_autofree char *synopsis = synopsis_of(options[i]);
        put_entry(page, synopsis, width, options[i]->help);
    }
    put_entry(page, help, width, HELP_OPTION.help);
}

void print_command_help(const struct command *command)
{
    struct output out = output_to_stdout();
    struct page page = page_for_stdout(&out);
    g_autofree char *usage = usage_of(command);
    page_heading(&page, "Usage", usage);

    g_autofree char *text = description_of(command);
    g_auto(GStrv) paragraphs = g_strsplit(text, "\n", 0);
    for (char **paragraph = paragraphs; *paragraph; paragraph++) {
        put_char(&out, '\n');
        page_paragraph(&page, STYLE_PLAIN, "", bytes_of(*paragraph));
    }
    put_options(&page, command->options);
    put_examples(&page, command->examples);
    output_close(&out);
}
