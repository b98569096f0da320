#include "cli/completion.h"

#include "cli/help.h"
#include "cli/terminal.h"
#include "demo/demos.h"
#include "export/relation.h"
#include "schema/schema.h"
#include "validate/validator.h"

struct offer {
    const char *from_shell;
    const char *word;  /* at the cursor */
    const char *typed; /* the end of it that is being completed, after any "--option=" or "," */
    struct output lines;
};

static void offer_word(struct offer *offer, const char *word, const char *description)
{
    if (!g_str_has_prefix(word, offer->typed))
        return;
    put_format(&offer->lines, "%.*s%s%s%s\n", (int)(offer->typed - offer->word), offer->word, word,
               description ? "\t" : "", description ? description : "");
}

static void offer_demos(struct offer *offer)
{
    for (const struct demo *demo = DEMOS; demo->name; demo++)
        offer_word(offer, demo->name, demo->description);
}

static void offer_formats(struct offer *offer)
{
    for (size_t i = 0; export_format_name(i); i++)
        offer_word(offer, export_format_name(i), nullptr);
}

static void offer_machines(struct offer *offer)
{
    for (size_t i = 0; i < MACHINE_COUNT; i++)
        offer_word(offer, MACHINES[i]->name, nullptr);
}

static void offer_tables(struct offer *offer)
{
    for (const struct relation *const *relation = all_relations(); *relation; relation++)
        offer_word(offer, (*relation)->name, nullptr);
}

static void offer_event_types(struct offer *offer)
{
    for (unsigned i = 0; i < EVL_CLASS_COUNT; i++)
        offer_word(offer, evl_class_info((enum evl_class)i)->name, "A class of events");
    for (unsigned id = 0; id < EVL_ID_COUNT; id++) {
        const struct evl_schema *schema = evl_schema_of(id);
        if (schema)
            offer_word(offer, schema->name, schema->description);
    }
}

/* What the words in capitals stand for, in a usage line or as an option's value. */
static const struct placeholder {
    const char *name;
    const char *from_shell;
    void (*offer)(struct offer *offer);
} PLACEHOLDERS[] = {
    {"ARGUMENT", "files"},
    {"DEMO", .offer = offer_demos},
    {"DIR", "folders"},
    {"FILE", "files"},
    {"FORMAT", .offer = offer_formats},
    {"IN", "files"},
    {"LOG", "files"},
    {"MACHINE", .offer = offer_machines},
    {"NEW", "files"},
    {"OLD", "files"},
    {"OUT", "files"},
    {"PROGRAM", "programs"},
    {"SOURCE", "files"},
    {"TABLE", .offer = offer_tables},
    {"TYPE", .offer = offer_event_types},
};

/* Only the capitals count, so that IN2 is IN and OUT.html is OUT. */
static void offer_placeholder(struct offer *offer, const char *text)
{
    g_autofree char *name = g_strndup(text, strspn(text, G_CSET_A_2_Z));
    for (size_t i = 0; i < COUNT_OF(PLACEHOLDERS); i++) {
        const struct placeholder *placeholder = &PLACEHOLDERS[i];
        if (strcmp(placeholder->name, name) != 0)
            continue;
        if (placeholder->offer)
            placeholder->offer(offer);
        else
            offer->from_shell = placeholder->from_shell;
    }
}

/* A pattern is one word of the help, such as "N|all", "[threads|caps]" or "TYPE[,TYPE...]". */
static void offer_pattern(struct offer *offer, const char *pattern)
{
    if (strchr(pattern, ',') && strchr(offer->typed, ','))
        offer->typed = strrchr(offer->typed, ',') + 1;
    const char *start = pattern + (*pattern == '[');
    g_autofree char *inside = g_strndup(start, strcspn(start, "[]"));
    g_auto(GStrv) alternatives = g_strsplit(inside, "|", 0);
    for (char **alternative = alternatives; *alternative; alternative++) {
        if (g_ascii_islower(**alternative))
            offer_word(offer, *alternative, nullptr);
        else
            offer_placeholder(offer, *alternative);
    }
}

static void offer_values(struct offer *offer, const struct option_spec *option)
{
    offer_pattern(offer, option->value);
    for (const char *const *choice = option->choices; choice && *choice; choice++)
        offer_word(offer, *choice, nullptr);
}

static void offer_option(struct offer *offer, const struct option_spec *option)
{
    g_autofree char *word = g_strconcat("--", option->name, nullptr);
    offer_word(offer, word, option->help);
}

static void offer_options(struct offer *offer, const struct command *command)
{
    for (size_t i = 0; command->options[i]; i++)
        offer_option(offer, command->options[i]);
    offer_option(offer, &HELP_OPTION);
}

static void offer_operands(struct offer *offer, const struct command *command, size_t position)
{
    if (position >= command->most_operands)
        return;
    g_auto(GStrv) patterns = g_strsplit(command->operands, " ", 0);
    char **pattern = patterns + (g_strcmp0(*patterns, "--") == 0);
    for (; position > 0 && pattern[1] && !strstr(*pattern, "..."); position--)
        pattern++;
    offer_pattern(offer, *pattern);
    if (**pattern == '[' && pattern[1])
        offer_pattern(offer, pattern[1]);
}

static void offer_commands(struct offer *offer)
{
    for (size_t i = 0; COMMANDS[i]; i++)
        offer_word(offer, COMMANDS[i]->name, COMMANDS[i]->purpose);
}

/* The option that `word` names, as -o, --output or --output=..., if it takes a value. */
static const struct option_spec *option_with_value(const struct command *command, const char *word)
{
    g_autofree char *given = g_strndup(word, strcspn(word, "="));
    for (const struct option_spec *const *option = command->options; *option; option++) {
        bool is_long = g_str_has_prefix(given, "--") && strcmp(given + 2, (*option)->name) == 0;
        bool is_short =
            (*option)->letter && strcmp(given, (char[]){'-', (*option)->letter, 0}) == 0;
        if ((*option)->value && (is_long || is_short))
            return *option;
    }
    return nullptr;
}

/* `words` are those after the command's name. */
static void offer_arguments(struct offer *offer, const struct command *command, char *const *words)
{
    size_t operand_count = 0;
    bool takes_options = true;
    const struct option_spec *awaiting_value = nullptr;
    for (; words[1]; words++) {
        if (awaiting_value)
            awaiting_value = nullptr;
        else if (!takes_options || **words != '-' || strcmp(*words, "-") == 0)
            operand_count++;
        else if (strcmp(*words, "--") == 0)
            takes_options = false;
        else if (!strchr(*words, '='))
            awaiting_value = option_with_value(command, *words);
    }

    const char *equals = strchr(*words, '=');
    if (awaiting_value) {
        offer_values(offer, awaiting_value);
    } else if (!takes_options || **words != '-') {
        offer_operands(offer, command, operand_count);
    } else if (equals && option_with_value(command, *words)) {
        offer->typed = equals + 1;
        offer_values(offer, option_with_value(command, *words));
    } else {
        offer_options(offer, command);
    }
}

static void offer_after_program(struct offer *offer, char *const *words)
{
    const struct command *command = words[1] ? command_named(words[0]) : nullptr;
    if (command) {
        offer_arguments(offer, command, words + 1);
    } else if (words[1] && asks_for_help(words[0])) {
        if (!words[2])
            offer_commands(offer);
    } else {
        if (!words[1]) {
            offer_commands(offer);
            offer_word(offer, "help", "Show the help of the program, or of a command");
        }
        if (!words[1] && **words == '-')
            offer_word(offer, "--version", "Print the version");
        offer_arguments(offer, &SUMMARY_COMMAND, words);
    }
}

void print_completions(char *const *words)
{
    const char *word = words[g_strv_length((char **)words) - 1];
    struct offer offer = {"nothing", word, word, output_to_memory()};
    offer_after_program(&offer, words);

    struct output out = output_to_stdout();
    put_format(&out, "%s\n", offer.from_shell);
    put_bytes(&out, output_bytes(&offer.lines));
    output_close(&offer.lines);
    output_close(&out);
}
