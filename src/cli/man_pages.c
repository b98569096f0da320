#include "cli/man_pages.h"

#include "cli/help.h"
#include "support/output_file.h"

#include <evlog/evlog.h>

static const struct definition ENVIRONMENT[] = {
    {"EVLOG_LIMITS", "Changes the limits on what a log may hold; see limits.md in the manual"},
    {"NO_COLOR", "If it is set and not empty, there is no colour and no pager"},
    {"PAGER", "The pager for long output on a terminal (default: less)"},
    {"TMPDIR", "Where a pipe or a compressed file is unpacked (default: /tmp)"},
    {},
};

/* Roff would otherwise typeset these, and what is copied from the page would not run. */
static const char *const ESCAPES[UINT8_MAX + 1] = {
    ['\\'] = "\\e",  ['-'] = "\\-",   ['\''] = "\\(aq", ['"'] = "\\(dq",
    ['`'] = "\\(ga", ['^'] = "\\(ha", ['~'] = "\\(ti",
};

static void put_escaped(struct output *out, const char *text)
{
    /* A dot would make a request of the line. */
    put_string(out, *text == '.' ? "\\&" : "");
    for (; *text; text++) {
        const char *escape = ESCAPES[(uint8_t)*text];
        if (escape)
            put_string(out, escape);
        else
            put_char(out, *text);
    }
}

static void put_line(struct output *out, const char *text)
{
    put_escaped(out, text);
    put_char(out, '\n');
}

/* What is between backquotes becomes bold. */
static void put_prose(struct output *out, const char *text)
{
    g_auto(GStrv) pieces = g_strsplit(text, "`", 0);
    for (size_t i = 0; pieces[i]; i++) {
        if (i > 0)
            put_string(out, i % 2 == 1 ? "\\fB" : "\\fR");
        put_escaped(out, pieces[i]);
    }
    put_char(out, '\n');
}

static void put_entry(struct output *out, const char *term, const char *text)
{
    put_string(out, ".TP\n.B\n");
    put_line(out, term);
    put_prose(out, text);
}

static void put_definitions(struct output *out, const char *title, const struct definition *list)
{
    put_format(out, ".SH %s\n", title);
    for (; list->term; list++)
        put_entry(out, list->term, list->text);
}

static void put_opening(struct output *out, const char *name, const char *purpose,
                        const char *usage)
{
    g_autofree char *title = g_ascii_strup(name, -1);
    put_format(out, ".TH %s 1 \"\" \"evlog %s\" \"evlog manual\"\n", title, evl_library_version());
    /* A hyphen or a stretched space would change an option's name, or an example. */
    put_string(out, ".nh\n.ad l\n.SH NAME\n");
    g_autofree char *summary = g_strdup_printf("%s - %s", name, purpose);
    put_line(out, summary);
    put_string(out, ".SH SYNOPSIS\n.B\n");
    put_line(out, usage);
}

static void put_description(struct output *out, const char *details)
{
    put_string(out, ".SH DESCRIPTION\n");
    g_auto(GStrv) paragraphs = g_strsplit(details, "\n", 0);
    for (size_t i = 0; paragraphs[i]; i++) {
        put_string(out, i > 0 ? ".PP\n" : "");
        put_prose(out, paragraphs[i]);
    }
}

static void put_examples(struct output *out, const char *examples)
{
    put_string(out, ".SH EXAMPLES\n.nf\n");
    g_auto(GStrv) lines = g_strsplit(examples, "\n", 0);
    for (char **line = lines; *line; line++)
        put_line(out, *line);
    put_string(out, ".fi\n");
}

static void put_option(struct output *out, const struct option_spec *option)
{
    g_autofree char *synopsis = synopsis_of(option);
    put_entry(out, synopsis, option->help);
}

static struct output_file open_page(const char *folder, const char *name)
{
    g_autofree char *path = g_strdup_printf("%s/%s.1", folder, name);
    return output_file_open(path, nullptr, 0);
}

static void write_program_page(const char *folder)
{
    struct output_file file = open_page(folder, "evlog");
    struct output *out = &file.out;
    put_opening(out, "evlog", PROGRAM_HELP.purpose, PROGRAM_HELP.usage);
    put_description(out, PROGRAM_HELP.details);
    put_string(out, ".SH COMMANDS\n");
    put_prose(out, "Each has a page of its own, such as `evlog-summary`(1).");
    for (size_t i = 0; COMMANDS[i]; i++)
        put_entry(out, COMMANDS[i]->name, COMMANDS[i]->purpose);
    put_definitions(out, "EXIT STATUS", PROGRAM_HELP.exit_codes);
    put_definitions(out, "ENVIRONMENT", ENVIRONMENT);
    put_examples(out, PROGRAM_HELP.examples);
    put_string(out, ".SH SEE ALSO\n");
    put_prose(out, "The manual, in `share/doc/evlog` under the prefix where evlog is installed.");
    output_file_finish(&file);
}

static void write_command_page(const char *folder, const struct command *command)
{
    g_autofree char *name = g_strconcat("evlog-", command->name, nullptr);
    g_autofree char *usage = usage_of(command);
    struct output_file file = open_page(folder, name);
    struct output *out = &file.out;
    put_opening(out, name, command->purpose, usage);
    g_autofree char *description = description_of(command);
    put_description(out, description);
    put_string(out, ".SH OPTIONS\n");
    for (size_t i = 0; command->options[i]; i++)
        put_option(out, command->options[i]);
    put_option(out, &HELP_OPTION);
    put_examples(out, command->examples);
    put_string(out, ".SH SEE ALSO\n.BR evlog (1)\n");
    output_file_finish(&file);
}

void write_man_pages(const char *folder)
{
    write_program_page(folder);
    for (size_t i = 0; COMMANDS[i]; i++)
        write_command_page(folder, COMMANDS[i]);
}
