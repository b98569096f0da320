#include "cli/selecting.h"

#include "select/lookup.h"
#include "support/units.h"

const struct option_spec FROM_OPTION = {
    "from", "TIME", "Start at this time on the log's clock (1.5s, 200ms, 1m30s) or at marker:TEXT"};
const struct option_spec TO_OPTION = {"to", "TIME", "Stop just before this time, or marker:TEXT"};
const struct option_spec CAP_OPTION = {
    "cap", "N[,N...]", "Only the events of these caps; \"none\" is those with no cap"};
const struct option_spec THREAD_OPTION = {"thread", "ID|LABEL",
                                          "Only the events of this thread; may be repeated"};
const struct option_spec TYPE_OPTION = {
    "type", "TYPE[,TYPE...]",
    "Only events of these types, by name or id, or of these classes, as `evlog info` lists them"};
const struct option_spec GREP_OPTION = {
    "grep", "REGEX", "Only events whose text matches this Perl-style regular expression"};

static const char *const SOURCES[] = {
    [FROM_COST_CENTRES] = "cost-centres", [FROM_STACK_PROFILER] = "ghc-stack-profiler", nullptr};
const struct option_spec SOURCE_OPTION = {
    "source", "KIND", "Use cost-centres or ghc-stack-profiler, in a log that has both",
    .choices = SOURCES};

static const char MARKER_PREFIX[] = "marker:";

/* False for a marker, whose time only the log can tell. */
static bool parse_time(const struct option_spec *option, const char *text, uint64_t *time_ns)
{
    if (g_str_has_prefix(text, MARKER_PREFIX))
        return false;
    if (parse_duration(text, time_ns))
        return true;
    if (*text != '\0' && text[strspn(text, "0123456789.")] == '\0')
        fail_usage("--%s %s has no unit\nWrite %ss, %sms or %sns.", option->name, text, text, text,
                   text);
    fail_usage("--%s %s is not a time\nWrite one as 1.5s, 200ms or 1m30s, or use marker:TEXT.",
               option->name, text);
}

uint64_t time_option(const struct arguments *arguments, const struct option_spec *option,
                     struct log *log, uint64_t from_ns)
{
    const char *text = option_value(arguments, option);
    uint64_t time_ns;
    if (parse_time(option, text, &time_ns))
        return time_ns;
    return find_marker(log, text + strlen(MARKER_PREFIX), from_ns);
}

static void check_time(const struct arguments *arguments, const struct option_spec *option)
{
    uint64_t ignored;
    if (has_option(arguments, option))
        parse_time(option, option_value(arguments, option), &ignored);
}

struct log *open_range(const struct arguments *arguments, const char *path, struct range *range)
{
    check_time(arguments, &FROM_OPTION);
    check_time(arguments, &TO_OPTION);
    struct log *log =
        arguments->command->takes_hp_files ? log_open_sorted_or_hp(path) : log_open_sorted(path);

    *range = ALL_TIME;
    bool has_from = has_option(arguments, &FROM_OPTION);
    if (has_from)
        range->from_ns = time_option(arguments, &FROM_OPTION, log, 0);
    if (has_option(arguments, &TO_OPTION))
        range->to_ns =
            time_option(arguments, &TO_OPTION, log, add_capped(range->from_ns, has_from));
    if (range->from_ns > range->to_ns)
        fail_usage("--from (%s) is after --to (%s)", format_moment(range->from_ns).text,
                   format_moment(range->to_ns).text);

    const struct evl_index *index = &log->index;
    if (index->chunk_count > 0 &&
        (range->from_ns > index->latest_ns || range->to_ns <= index->earliest_ns))
        print_warning("%s: the range is outside the log, which runs from %s to %s", log->name,
                      format_moment(index->earliest_ns).text, format_moment(index->latest_ns).text);
    return log;
}

enum tick_source tick_source_wanted(const struct arguments *arguments)
{
    const char *word = option_value(arguments, &SOURCE_OPTION);
    return word ? (enum tick_source)choose("source", word, SOURCES) : FROM_EITHER;
}

GStrv list_option(const struct arguments *arguments, const struct option_spec *option)
{
    const char *const *values = option_values(arguments, option);
    if (!values)
        return nullptr;
    g_autofree char *joined = g_strjoinv(",", (char **)values);
    if (*joined == '\0')
        fail_command(arguments->command, "--%s needs a value", option->name);
    return g_strsplit(joined, ",", 0);
}

static GHashTable *parse_caps(char **items)
{
    GHashTable *caps = g_hash_table_new(nullptr, nullptr);
    for (; *items; items++) {
        uint64_t cap = EVL_NO_CAP;
        if (strcmp(*items, "none") != 0 && (!parse_count(*items, &cap) || cap >= EVL_NO_CAP))
            fail_usage("--cap %s is not a cap\nWrite a number, or \"none\" for events with no cap.",
                       *items);
        g_hash_table_add(caps, id_key(cap));
    }
    return caps;
}

static void warn_if_absent(void *cap, void *, void *context)
{
    const struct log *log = context;
    if (id_of_key(cap) != EVL_NO_CAP && id_of_key(cap) >= log->index.cap_count)
        print_warning("%s has no events on cap %u", log->name, (unsigned)id_of_key(cap));
}

static void add_types_named(struct evl_id_set *ids, const char *name)
{
    uint64_t number;
    bool is_number = parse_count(name, &number);
    bool is_known = g_ascii_strcasecmp(name, "unknown") == 0;
    if (is_known)
        evl_id_set_add(ids, EVL_UNKNOWN);
    for (unsigned id = 0; id < EVL_ID_COUNT; id++) {
        const struct evl_schema *schema = evl_schema_of(id);
        if (schema && ((is_number && number == id) || g_ascii_strcasecmp(name, schema->name) == 0 ||
                       g_ascii_strcasecmp(name, evl_class_info(schema->event_class)->name) == 0)) {
            evl_id_set_add(ids, schema->id);
            is_known = true;
        }
    }
    if (!is_known)
        fail_usage("--type %s is not an event type or class\n"
                   "`evlog info FILE` lists those of a log, such as user_msg or gc.",
                   name);
}

struct evl_id_set types_wanted(const struct arguments *arguments)
{
    g_auto(GStrv) types = list_option(arguments, &TYPE_OPTION);
    if (!types)
        return evl_select_all().ids;
    struct evl_id_set ids = {};
    for (char **type = types; *type; type++)
        add_types_named(&ids, *type);
    return ids;
}

struct log *open_filtered(const struct arguments *arguments, const char *path,
                          struct filter *filter)
{
    *filter = (struct filter){.ids = types_wanted(arguments),
                              .names_types = has_option(arguments, &TYPE_OPTION)};
    g_auto(GStrv) caps = list_option(arguments, &CAP_OPTION);
    if (caps)
        filter->caps = parse_caps(caps);
    if (has_option(arguments, &GREP_OPTION))
        filter->pattern = pattern_new(option_value(arguments, &GREP_OPTION));

    struct log *log = open_range(arguments, path, &filter->range);
    if (filter->caps)
        g_hash_table_foreach(filter->caps, warn_if_absent, log);
    if (has_option(arguments, &THREAD_OPTION))
        filter->threads = find_threads(log, option_values(arguments, &THREAD_OPTION));
    return log;
}
