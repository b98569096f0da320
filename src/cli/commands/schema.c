#include "cli/results.h"
#include "render/schema_forms.h"
#include "support/output_file.h"

static const struct option_spec DEFINES_OPTION = {
    "event-types-defines", "FILE", "Write the header of GHC's runtime that defines the ids"};
static const struct option_spec ARRAY_OPTION = {
    "event-types-array", "FILE", "Write the header of GHC's runtime that has eventTypes[]"};
static const struct option_spec MARKDOWN_OPTION = {"markdown", "FILE",
                                                   "Write a reference of the events in Markdown"};

static const struct {
    const struct option_spec *option;
    void (*put)(struct output *out);
} GENERATORS[] = {
    {&DEFINES_OPTION, put_event_type_defines},
    {&ARRAY_OPTION, put_event_type_array},
    {&MARKDOWN_OPTION, put_event_reference},
};

/* False if no file was asked for. */
static bool generate_files(const struct arguments *arguments)
{
    bool any = false;
    for (size_t i = 0; i < COUNT_OF(GENERATORS); i++) {
        const char *path = option_value(arguments, GENERATORS[i].option);
        if (!path)
            continue;
        struct output_file file = output_file_open(path, nullptr, 0);
        GENERATORS[i].put(&file.out);
        output_file_finish(&file);
        any = true;
    }
    return any;
}

static enum exit_code run(const struct arguments *arguments)
{
    struct results results = results_wanted(arguments, "events");
    if (generate_files(arguments))
        return EXIT_DONE;
    struct report *report = report_new();
    report_schema(report);
    print_results(results, report, page_report);
    report_free(report);
    return EXIT_DONE;
}

const struct command SCHEMA_COMMAND = {
    .name = "schema",
    .operands = "",
    .purpose = "List the event types and their fields",
    .details = "It also writes the two headers that GHC's build makes with gen_event_types.py, "
               "from the same list that evlog reads and writes logs by.",
    .examples = "evlog schema\n"
                "evlog schema --json | jq '.fields[] | select(.event == \"stop_thread\")'\n"
                "evlog schema --event-types-defines EventLogConstants.h "
                "--event-types-array EventTypes.h",
    .options = OPTIONS(RESULT_OPTIONS, &DEFINES_OPTION, &ARRAY_OPTION, &MARKDOWN_OPTION),
    .run = run,
};
