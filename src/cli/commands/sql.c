#include "cli/inputs.h"
#include "cli/terminal.h"
#include "sql/query.h"

#include <sys/resource.h>
#include <unistd.h>

static const struct option_spec SCHEMA_OPTION = {"schema", nullptr,
                                                 "Print the tables and their columns, and stop"};
static const struct option_spec ROWS_CSV_OPTION = {"csv", nullptr, "Print the rows as CSV"};
static const struct option_spec ROWS_JSON_OPTION = {"json", nullptr,
                                                    "Print the rows as a JSON array of objects"};

static const struct row_format *format_wanted(const struct arguments *arguments)
{
    refuse_both(arguments, &ROWS_JSON_OPTION, &ROWS_CSV_OPTION);
    if (has_option(arguments, &ROWS_CSV_OPTION))
        return &CSV_ROWS;
    return has_option(arguments, &ROWS_JSON_OPTION) ? &JSON_ARRAY : &ALIGNED_ROWS;
}

/* Every log stays open, and a compressed one takes two descriptors. */
static void allow_many_files(void)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0) {
        limit.rlim_cur = limit.rlim_max;
        setrlimit(RLIMIT_NOFILE, &limit);
    }
}

static enum exit_code print_schema(void)
{
    struct output out = output_to_pager();
    put_schema(&out);
    close_pager(&out);
    return EXIT_DONE;
}

static enum exit_code run(const struct arguments *arguments)
{
    const struct row_format *format = format_wanted(arguments);
    if (has_option(arguments, &SCHEMA_OPTION))
        return print_schema();
    if (arguments->operand_count < 2)
        fail_command(arguments->command, "sql needs %s", arguments->command->operands);
    const char *query = last_operand(arguments);
    if (access(query, F_OK) == 0 || query[strspn(query, " \t\r\n;")] == '\0')
        fail_command(arguments->command, "the query comes last, after the files, as one argument");

    size_t count = arguments->operand_count - 1;
    check_input_names(arguments, count);
    allow_many_files();
    g_autofree struct input *inputs = g_new(struct input, count);
    for (size_t i = 0; i < count; i++)
        inputs[i] = input_open(arguments, arguments->operands[i]);

    /* A pager would take Ctrl-C away from a query that runs too long. */
    struct output out = output_to_stdout();
    run_query(query, inputs, count, format, &out);
    output_close(&out);

    enum exit_code code = EXIT_DONE;
    for (size_t i = 0; i < count; i++)
        code = input_close(&inputs[i], code);
    return code;
}

const struct command SQL_COMMAND = {
    .name = "sql",
    .operands = "FILE... QUERY",
    .most_operands = SIZE_MAX,
    .takes_hp_files = true,
    .purpose = "Ask your own question, in SQL",
    .details = "This is SQLite, reading the logs as the query runs. The tables are events, "
               "threads, thread_states, cap_states, collections, sync_pauses, heap_sizes, sparks, "
               "spark_counts, spans, heap_samples, profile_samples and logs. Each has a column "
               "`log`, which names the file.\n"
               "Conditions on time_ns and type skip the other parts of `events`. Beyond SQLite's "
               "own functions there are percentile(value, percent) and REGEXP.",
    .examples = "evlog sql --schema\n"
                "evlog sql app.eventlog 'SELECT type, count(*) FROM events GROUP BY type'\n"
                "evlog sql *.eventlog 'SELECT log, percentile(pause_ns, 99) FROM collections "
                "GROUP BY log'",
    .options = OPTIONS(&SCHEMA_OPTION, &ROWS_CSV_OPTION, &ROWS_JSON_OPTION, RANGE_OPTIONS,
                       CONTENT_OPTIONS),
    .run = run,
};
