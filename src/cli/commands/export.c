#include "cli/completion.h"
#include "cli/inputs.h"
#include "export/chrome.h"
#include "export/data_set.h"
#include "export/profile.h"
#include "export/row_writer.h"
#include "export/scan.h"
#include "export/tables/events.h"
#include "sql/database_file.h"
#include "support/packer.h"

#include <unistd.h>

static const struct option_spec FORMAT_OPTION = {
    "format", "FORMAT", "ndjson, csv, sqlite, chrome, speedscope, pprof or folded", 'f'};
static const struct option_spec OUTPUT_OPTION = {
    "output", "OUT", "Write to this file; a name that ends in .gz, .zst, .xz or .bz2 compresses it",
    'o'};
static const struct option_spec OUT_DIR_OPTION = {
    "out-dir", "DIR", "Add the logs to a partitioned data set, for Spark or DuckDB"};
static const struct option_spec TABLES_OPTION = {
    "table", "TABLE[,TABLE...]",
    "The table for ndjson or csv (default: events); those for sqlite or --out-dir (default: all)"};
static const struct option_spec BUILT_INS_OPTION = {
    "built-ins", nullptr, "Keep a time profile's samples of GC, IDLE and the like"};
static const struct option_spec HEAP_OPTION = {
    "heap", nullptr, "Export the largest heap census, in a log that has a time profile too"};
static const struct option_spec AT_OPTION = {
    "at", "TIME", "Export the heap census that is nearest to this time, or to marker:TEXT"};

#define FILE_OPTIONS &FORMAT_OPTION, &OUTPUT_OPTION
#define TABLE_OPTIONS &TABLES_OPTION, &NAME_OPTION, FILTER_OPTIONS, CONTENT_OPTIONS
#define PROFILE_OPTIONS FILE_OPTIONS, RANGE_OPTIONS, &CAP_OPTION, &SOURCE_OPTION, &BUILT_INS_OPTION

struct format {
    const char *name;
    const char *suffixes; /* of files, which stand in for --format; each ends with a space */
    bool is_binary;
    const struct option_spec *const *options;
    enum exit_code (*run)(const struct arguments *arguments, const struct format *format);
    const struct row_format *rows;
    void (*write_profile)(struct output *out, const struct profile *profile,
                          const struct input *input);
};

static bool takes(const struct format *format, const struct option_spec *option)
{
    for (size_t i = 0; format->options[i]; i++) {
        if (format->options[i] == option)
            return true;
    }
    return false;
}

static struct output_file open_output(const struct arguments *arguments,
                                      const struct format *format)
{
    const char *path = option_value(arguments, &OUTPUT_OPTION);
    struct output_file file =
        output_file_open(path ? path : "-", arguments->operands, arguments->operand_count);
    if (format->is_binary && isatty(file.out.fd))
        fail_usage("%s is a binary format, and the output is a terminal\nName a file with -o.",
                   format->name);
    if (path)
        output_pack_as(&file.out, path);
    return file;
}

static struct input open_input(const struct arguments *arguments, const char *path)
{
    struct input input = input_open(arguments, path);
    if (has_option(arguments, &OUTPUT_OPTION) || has_option(arguments, &OUT_DIR_OPTION))
        input.log->hides_progress = false;
    return input;
}

/* Those of --table, in the order of all_relations() and ending with null. */
static GPtrArray *relations_wanted(const struct arguments *arguments)
{
    g_auto(GStrv) wanted = list_option(arguments, &TABLES_OPTION);
    g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(1, nullptr, true);
    GPtrArray *relations = g_ptr_array_new_null_terminated(1, nullptr, true);
    for (const struct relation *const *relation = all_relations(); *relation; relation++) {
        g_ptr_array_add(names, (void *)(*relation)->name);
        if (!wanted || g_strv_contains((const char *const *)wanted, (*relation)->name))
            g_ptr_array_add(relations, (void *)*relation);
    }
    for (char **name = wanted; name && *name; name++)
        choose("table", *name, (const char *const *)names->pdata);
    return relations;
}

/* A filter that can do nothing to a table must not seem to have been applied. */
/* A filter has to apply to at least one of the first `count` tables. */
static void check_filters(const struct arguments *arguments, const GPtrArray *relations,
                          guint count)
{
    const struct option_spec *const filters[] = {&CAP_OPTION, &THREAD_OPTION, &TYPE_OPTION,
                                                 &GREP_OPTION};
    const struct relation *const *tables = (const struct relation *const *)relations->pdata;
    for (size_t i = 0; i < COUNT_OF(filters); i++) {
        bool applies = !has_option(arguments, filters[i]);
        for (guint k = 0; k < count; k++)
            applies |= tables[k] == events_relation() ||
                       relation_column(tables[k], filters[i]->name) != NO_COLUMN;
        if (!applies)
            fail_usage("--%s does not apply to the table %s\n"
                       "`evlog sql --csv` can choose its rows by any column.",
                       filters[i]->name, tables[0]->name);
    }
}

static const struct relation *relation_wanted(const struct arguments *arguments,
                                              const struct format *format)
{
    g_autoptr(GPtrArray) relations = relations_wanted(arguments);
    if (has_option(arguments, &TABLES_OPTION) && relations->len > 1)
        fail_usage("%s holds one table\nFor several, use --format sqlite or --out-dir.",
                   format->name);
    check_filters(arguments, relations, 1);
    return relations->pdata[0];
}

/* With --type, events get only the columns that those types have. */
static void choose_columns(const struct arguments *arguments, const struct format *format,
                           const struct relation *relation, const char *names[MOST_ATTRIBUTES])
{
    relation_names(relation, names);
    if (format->rows == &JSON_LINES && arguments->operand_count == 1 &&
        !has_option(arguments, &NAME_OPTION))
        names[LOG_COLUMN] = nullptr;
    struct evl_id_set ids = types_wanted(arguments);
    for (size_t i = FIRST_FIELD_COLUMN;
         relation == events_relation() && i < relation->attribute_count; i++) {
        bool is_used = false;
        for (enum evl_id id = 0; id < EVL_ID_COUNT; id++)
            is_used |= evl_id_set_has(&ids, id) && event_has_column(id, i);
        if (!is_used)
            names[i] = nullptr;
    }
}

static enum exit_code export_rows(const struct arguments *arguments, const struct format *format)
{
    const struct relation *relation = relation_wanted(arguments, format);
    struct output_file file = open_output(arguments, format);
    const char *names[MOST_ATTRIBUTES];
    choose_columns(arguments, format, relation, names);
    struct row_writer writer =
        row_writer_begin(format->rows, &file.out, names, relation->attribute_count);
    enum exit_code code = EXIT_DONE;
    for (size_t i = 0; i < arguments->operand_count; i++) {
        struct input input = open_input(arguments, arguments->operands[i]);
        struct scan *scan = scan_begin(relation, &input, evl_select_all());
        for (const struct row *row; (row = scan_next(scan));)
            row_writer_put(&writer, row);
        output_flush(&file.out);
        warn_if_not_recorded(scan);
        scan_end(scan);
        code = input_close(&input, code);
    }
    row_writer_end(&writer);
    output_file_finish(&file);
    return code;
}

static enum exit_code export_database(const struct arguments *arguments,
                                      const struct format *format)
{
    g_autoptr(GPtrArray) relations = relations_wanted(arguments);
    check_filters(arguments, relations, relations->len);
    struct output_file file = open_output(arguments, format);
    struct database_file *database =
        database_file_begin(&file, (const struct relation *const *)relations->pdata);
    enum exit_code code = EXIT_DONE;
    for (size_t i = 0; i < arguments->operand_count; i++) {
        struct input input = open_input(arguments, arguments->operands[i]);
        database_file_add(database, &input);
        code = input_close(&input, code);
    }
    database_file_end(database);
    output_file_finish(&file);
    return code;
}

static enum exit_code export_data_set(const struct arguments *arguments, const struct format *)
{
    g_autoptr(GPtrArray) relations = relations_wanted(arguments);
    check_filters(arguments, relations, relations->len);
    struct data_set set = {option_value(arguments, &OUT_DIR_OPTION),
                           (const struct relation *const *)relations->pdata, relations->len,
                           arguments->operands, arguments->operand_count};
    if (*set.folder == '\0')
        fail_command(arguments->command, "--out-dir needs a folder");
    enum exit_code code = EXIT_DONE;
    for (size_t i = 0; i < arguments->operand_count; i++) {
        struct input input = open_input(arguments, arguments->operands[i]);
        data_set_add(&set, &input);
        code = input_close(&input, code);
    }
    return code;
}

static enum exit_code export_trace(const struct arguments *arguments, const struct format *format)
{
    struct output_file file = open_output(arguments, format);
    struct input input = open_input(arguments, last_operand(arguments));
    write_chrome_trace(&file.out, &input);
    output_file_finish(&file);
    return input_close(&input, EXIT_DONE);
}

/* Null if the log has no time profile at all. */
static struct profile *samples_wanted(const struct arguments *arguments, const struct input *input)
{
    struct profile *profile = time_profile(input, has_option(arguments, &BUILT_INS_OPTION));
    if (profile->hotspots->ticks->seen == 0) {
        profile_free(profile);
        return nullptr;
    }
    for (guint i = 0; i < profile->stacks->len; i++) {
        if (profile_stack(profile, i)->weight > 0)
            return profile;
    }
    fail("%s has no sample of the program in the chosen range and caps\n"
         "Widen them, or keep the samples of GC and IDLE with --built-ins.",
         input->log->name);
}

static struct profile *profile_wanted(const struct arguments *arguments,
                                      const struct format *format, const struct input *input)
{
    const char *name = input->log->name;
    bool has_at = has_option(arguments, &AT_OPTION);
    bool only_heap = has_at || has_option(arguments, &HEAP_OPTION);
    bool only_time = !takes(format, &HEAP_OPTION) || has_option(arguments, &CAP_OPTION) ||
                     has_option(arguments, &SOURCE_OPTION) ||
                     has_option(arguments, &BUILT_INS_OPTION);
    if (only_heap && only_time)
        fail_command(arguments->command, "--cap, --source and --built-ins are for time profiles");
    if (has_at && (has_option(arguments, &FROM_OPTION) || has_option(arguments, &TO_OPTION)))
        fail_command(arguments->command, "choose either --at, or --from and --to");

    struct profile *profile = only_heap ? nullptr : samples_wanted(arguments, input);
    if (profile)
        return profile;
    if (only_time)
        fail("%s has no time profile\nBuild the program with -prof, and run it with: +RTS -l -p "
             "-RTS",
             name);
    uint64_t at_ns = has_at ? time_option(arguments, &AT_OPTION, input->log, 0) : 0;
    profile = census_profile(input, has_at ? &at_ns : nullptr);
    if (profile)
        return profile;
    if (input_has(input, EVL_HEAP_PROF_SAMPLE_BEGIN) && !has_at)
        fail("%s has no whole heap census in the range\n"
             "Widen the range, or use --at for the nearest one.",
             name);
    fail("%s has %s\nRun the program with: +RTS -l -hT -RTS%s", name,
         only_heap ? "no heap census" : "neither a time profile nor a heap census",
         only_heap ? "" : "\nOr build it with -prof, and run it with: +RTS -l -p -RTS");
}

static enum exit_code export_profile(const struct arguments *arguments, const struct format *format)
{
    struct output_file file = open_output(arguments, format);
    struct input input = open_input(arguments, last_operand(arguments));
    struct profile *profile = profile_wanted(arguments, format, &input);
    format->write_profile(&file.out, profile, &input);
    profile_free(profile);
    output_file_finish(&file);
    return input_close(&input, EXIT_DONE);
}

static const struct format FORMATS[] = {
    {"ndjson", ".ndjson .jsonl ", false, OPTIONS(FILE_OPTIONS, TABLE_OPTIONS), export_rows,
     .rows = &JSON_LINES},
    {"csv", ".csv ", false, OPTIONS(FILE_OPTIONS, TABLE_OPTIONS), export_rows, .rows = &CSV_ROWS},
    {"sqlite", ".sqlite .db ", true, OPTIONS(FILE_OPTIONS, TABLE_OPTIONS), export_database},
    {"chrome", "", false,
     OPTIONS(FILE_OPTIONS, FILTER_OPTIONS, &START_OPTION, &STOP_OPTION, &INCLUDE_ENV_OPTION),
     export_trace},
    {"speedscope", "", false, OPTIONS(PROFILE_OPTIONS), export_profile,
     .write_profile = write_speedscope},
    {"pprof", ".pprof .pb ", true, OPTIONS(PROFILE_OPTIONS, &HEAP_OPTION, &AT_OPTION),
     export_profile, .write_profile = write_pprof},
    {"folded", ".folded ", false, OPTIONS(PROFILE_OPTIONS, &HEAP_OPTION, &AT_OPTION),
     export_profile, .write_profile = write_folded},
};

static const struct format DATA_SET = {
    .name = "--out-dir",
    .options = OPTIONS(&OUT_DIR_OPTION, TABLE_OPTIONS),
    .run = export_data_set,
};

const char *export_format_name(size_t position)
{
    return position < COUNT_OF(FORMATS) ? FORMATS[position].name : nullptr;
}

static const struct format *format_wanted(const struct arguments *arguments)
{
    if (has_option(arguments, &OUT_DIR_OPTION))
        return &DATA_SET;
    const char *names[COUNT_OF(FORMATS) + 1] = {};
    for (size_t i = 0; i < COUNT_OF(FORMATS); i++)
        names[i] = FORMATS[i].name;
    if (has_option(arguments, &FORMAT_OPTION))
        return &FORMATS[choose("format", option_value(arguments, &FORMAT_OPTION), names)];

    const char *path = option_value(arguments, &OUTPUT_OPTION);
    g_autofree char *unpacked =
        path ? g_strdup_printf("%.*s ", (int)(strlen(path) - packer_suffix_size(path)), path)
             : nullptr;
    const char *suffix = unpacked ? strrchr(unpacked, '.') : nullptr;
    for (size_t i = 0; suffix && i < COUNT_OF(FORMATS); i++) {
        if (strstr(FORMATS[i].suffixes, suffix))
            return &FORMATS[i];
    }
    fail_command(arguments->command, "export needs --format: %s", FORMAT_OPTION.help);
}

static enum exit_code run(const struct arguments *arguments)
{
    const struct format *format = format_wanted(arguments);
    for (const struct option_spec *const *option = arguments->command->options; *option; option++) {
        if (has_option(arguments, *option) && !takes(format, *option))
            fail_command(arguments->command, "--%s does not apply to %s", (*option)->name,
                         format->name);
    }
    if (arguments->operand_count > 1 && !takes(format, &TABLES_OPTION))
        fail_usage(
            "%s holds one log, and %zu were named\n"
            "Export them one by one, or join them with `evlog merge`. Name the output with -o.",
            format->name, arguments->operand_count);
    check_input_names(arguments, arguments->operand_count);
    return format->run(arguments, format);
}

const struct command EXPORT_COMMAND = {
    .name = "export",
    .operands = "FILE...",
    .fewest_operands = 1,
    .most_operands = SIZE_MAX,
    .takes_hp_files = true,
    .purpose = "Write a log for jq, Perfetto, speedscope, pprof, SQLite, Spark or DuckDB",
    .details = "ndjson and csv hold the events, or another of the tables that `evlog sql --schema` "
               "lists. sqlite and --out-dir hold all the tables. These four take many logs.\n"
               "chrome is a timeline for Perfetto. --type and --grep choose the events that it "
               "shows as instants, which are otherwise the program's markers and messages.\n"
               "speedscope, pprof and folded hold a time profile. In a log with none, pprof and "
               "folded hold the largest heap census.",
    .examples = "evlog export --format ndjson --type gc app.eventlog | jq .\n"
                "evlog export --table collections -o gc.csv app.eventlog\n"
                "evlog export --format chrome --from 1s --to 2s -o trace.json.gz app.eventlog\n"
                "evlog export --format pprof -o cpu.pb.gz app.eventlog\n"
                "evlog export --out-dir fleet hosts/*/app.eventlog",
    .options = OPTIONS(FILE_OPTIONS, &OUT_DIR_OPTION, &TABLES_OPTION, &NAME_OPTION, FILTER_OPTIONS,
                       &HEAP_OPTION, &AT_OPTION, &BUILT_INS_OPTION, CONTENT_OPTIONS),
    .run = run,
};
