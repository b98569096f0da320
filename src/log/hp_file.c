#include "log/hp_file.h"

#include "support/message.h"
#include "support/units.h"
#include "write/encode.h"

#include <evlog/encoding.h>
#include <inttypes.h>

/* With the other fields, a line's text has to fit in one event. */
static constexpr size_t LONGEST_LINE = 60'000;
static constexpr size_t READ_SIZE = 128 * KIB;

static const char BYTE_ORDER_MARK[] = "\xef\xbb\xbf";
static const char BLANKS[] = " \t";

/* The letters after -h, in the order of the breakdowns' numbers, which start at 1. */
static const char BREAKDOWN_LETTERS[] = "cmdyrbTie";

struct converter {
    const char *name;
    struct output *out;
    uint64_t line_number;
    bool is_in_job; /* an argument of the program has a line break */

    uint64_t censuses;
    bool is_open;
    bool is_written; /* whether the open census has been begun in the log */
    uint64_t time_ns;

    /* The runtime adds an empty census at each end of the run. Only those between them are real. */
    bool holds_empty;
};

bool is_hp_file(struct evl_bytes start)
{
    if (bytes_start_with(start, bytes_of(BYTE_ORDER_MARK)))
        start = bytes_after(start, strlen(BYTE_ORDER_MARK));
    while (start.size > 0 && g_ascii_isspace(start.data[0]))
        start = bytes_after(start, 1);
    return bytes_start_with(start, bytes_of("JOB"));
}

[[noreturn]] static void reject(const struct converter *converter, const char *problem)
{
    fail("%s: line %" PRIu64 ": %s\n"
         "If the file was edited, or two runs wrote to it at once, record it again.",
         converter->name, converter->line_number, problem);
}

static void put_log_header(struct output *out)
{
    static const enum evl_id ids[] = {EVL_PROGRAM_ARGS,
                                      EVL_USER_MARKER,
                                      EVL_HEAP_PROF_BEGIN,
                                      EVL_HEAP_PROF_SAMPLE_BEGIN,
                                      EVL_HEAP_PROF_SAMPLE_STRING,
                                      EVL_HEAP_PROF_SAMPLE_END};
    struct evl_type types[COUNT_OF(ids)];
    for (size_t i = 0; i < COUNT_OF(ids); i++)
        types[i] = evl_current_type(evl_schema_of(ids[i]));
    uint8_t *at = (uint8_t *)output_room(out, evl_header_size(types, COUNT_OF(types)));
    out->at = (char *)evl_put_header(at, types, COUNT_OF(types));
}

/* The fields that `values` leaves out are 0 or empty. */
#define PUT_EVENT(out, id, time_ns, ...)                                                           \
    put_event(out, id, time_ns, (struct evl_value[EVL_MAX_FIELDS]){__VA_ARGS__})

static void put_event(struct output *out, enum evl_id id, uint64_t time_ns,
                      const struct evl_value *values)
{
    const struct evl_schema *schema = evl_schema_of(id);
    bool is_variable = evl_current_type(schema).size == EVL_VARIABLE_SIZE;
    size_t size = evl_fields_size(schema, values, schema->field_count);
    uint8_t *at = (uint8_t *)output_room(out, evl_event_size(is_variable, size));
    at = evl_put_head(at, id, time_ns, is_variable, size);
    out->at = (char *)evl_put_fields(at, schema, values, schema->field_count);
}

static size_t count_quotes(const char *text)
{
    size_t count = 0;
    for (; *text; text++)
        count += *text == '"';
    return count;
}

static void read_job(struct converter *converter, const char *quoted)
{
    converter->is_in_job = count_quotes(quoted) % 2 == 1;
    g_autoptr(GString) job = g_string_new(quoted + (*quoted == '"'));
    if (!converter->is_in_job && g_str_has_suffix(job->str, "\""))
        g_string_truncate(job, job->len - 1);
    g_string_replace(job, "\"\"", "\"", 0);

    uint64_t breakdown = 0;
    bool is_runtimes = false;
    struct output arguments = output_to_memory();
    g_auto(GStrv) words = g_strsplit(job->str, " ", 0);
    for (char **word = words; *word; word++) {
        is_runtimes |= strcmp(*word, "+RTS") == 0;
        bool is_flag = is_runtimes && g_pattern_match_simple("-h?", *word);
        const char *letter = is_flag ? strchr(BREAKDOWN_LETTERS, (*word)[2]) : nullptr;
        if (letter)
            breakdown = (uint64_t)(letter - BREAKDOWN_LETTERS) + 1;
        put_string(&arguments, *word);
        put_char(&arguments, '\0');
    }
    PUT_EVENT(converter->out, EVL_PROGRAM_ARGS, 0, {}, {.bytes = output_bytes(&arguments)});
    PUT_EVENT(converter->out, EVL_HEAP_PROF_BEGIN, 0, {}, {}, {.number = breakdown});
    output_close(&arguments);
}

static uint64_t parse_seconds(const struct converter *converter, const char *text)
{
    /* Some runtimes print the decimal comma of the program's locale. */
    g_autofree char *duration = g_strdelimit(g_strconcat(text, "s", nullptr), ",", '.');
    uint64_t time_ns;
    if (text[strspn(text, G_CSET_DIGITS ".,")] != '\0' || !parse_duration(duration, &time_ns))
        reject(converter, "the time is not a number of seconds");
    return time_ns;
}

static void write_begin(struct converter *converter)
{
    if (!converter->is_written)
        PUT_EVENT(converter->out, EVL_HEAP_PROF_SAMPLE_BEGIN, converter->time_ns, {});
    converter->is_written = true;
}

static void begin_census(struct converter *converter, uint64_t time_ns)
{
    if (converter->is_open)
        reject(converter, "a census begins, but the one before has no END_SAMPLE");
    if (time_ns < converter->time_ns)
        reject(converter, "this census is earlier than the one before");
    if (converter->holds_empty) {
        PUT_EVENT(converter->out, EVL_HEAP_PROF_SAMPLE_BEGIN, converter->time_ns, {});
        PUT_EVENT(converter->out, EVL_HEAP_PROF_SAMPLE_END, converter->time_ns, {});
    }
    converter->holds_empty = false;
    converter->is_open = true;
    converter->is_written = false;
    converter->time_ns = time_ns;
}

static void end_census(struct converter *converter)
{
    if (!converter->is_open)
        reject(converter, "END_SAMPLE has no BEGIN_SAMPLE");
    if (converter->is_written)
        PUT_EVENT(converter->out, EVL_HEAP_PROF_SAMPLE_END, converter->time_ns, {});
    converter->holds_empty = !converter->is_written && converter->censuses > 0;
    converter->is_open = false;
    converter->censuses++;
}

/* A label may hold anything, so the bytes are what follows the last separator. */
static bool read_band(struct converter *converter, const char *line, char separator)
{
    const char *split = strrchr(line, separator);
    uint64_t bytes;
    if (!converter->is_open || !split || !parse_count(split + strspn(split, BLANKS), &bytes))
        return false;
    struct evl_bytes label = {(const uint8_t *)line, (size_t)(split - line)};
    while (label.size > 0 && line[label.size - 1] == separator)
        label.size--;
    write_begin(converter);
    PUT_EVENT(converter->out, EVL_HEAP_PROF_SAMPLE_STRING, converter->time_ns, {},
              {.number = bytes}, {.bytes = label});
    return true;
}

/* What follows a keyword, or null if the line does not start with it. */
static const char *after(const char *keyword, const char *line)
{
    line += strspn(line, BLANKS);
    if (!g_str_has_prefix(line, keyword))
        return nullptr;
    const char *rest = line + strlen(keyword);
    return *rest == '\0' || strchr(BLANKS, *rest) ? rest + strspn(rest, BLANKS) : nullptr;
}

static bool read_header_line(struct converter *converter, const char *line)
{
    const char *job = after("JOB", line);
    const char *time_unit = after("SAMPLE_UNIT", line);
    const char *size_unit = after("VALUE_UNIT", line);
    if (job && converter->censuses > 0)
        reject(converter, "a second profile starts here; split the file");
    if (time_unit && strcmp(time_unit, "\"seconds\"") != 0)
        reject(converter, "the SAMPLE_UNIT is not \"seconds\"");
    if (size_unit && strcmp(size_unit, "\"bytes\"") != 0)
        reject(converter, "the VALUE_UNIT is not \"bytes\"");
    if (job)
        read_job(converter, job);
    return job || time_unit || size_unit || after("DATE", line);
}

static bool read_keyword_line(struct converter *converter, const char *line)
{
    const char *begin = after("BEGIN_SAMPLE", line);
    const char *mark = after("MARK", line);
    if (begin)
        begin_census(converter, parse_seconds(converter, begin));
    else if (mark)
        PUT_EVENT(converter->out, EVL_USER_MARKER, parse_seconds(converter, mark),
                  {.bytes = bytes_of("MARK")});
    else if (after("END_SAMPLE", line))
        end_census(converter);
    else
        return !converter->is_open && read_header_line(converter, line);
    return true;
}

static void read_line(struct converter *converter, char *line)
{
    g_strchomp(line);
    if (converter->line_number == 1 && g_str_has_prefix(line, BYTE_ORDER_MARK))
        line += strlen(BYTE_ORDER_MARK);
    if (converter->is_in_job && !after("DATE", line)) {
        converter->is_in_job = count_quotes(line) % 2 == 0;
        return;
    }
    converter->is_in_job = false;
    /* A tab comes first, since a constructor may be called MARK. An editor may have expanded it. */
    if (*line == '\0' || read_band(converter, line, '\t') || read_keyword_line(converter, line) ||
        read_band(converter, line, ' '))
        return;
    reject(converter, converter->is_open
                          ? "expected a label, a tab and a whole number of bytes, or END_SAMPLE"
                          : "expected BEGIN_SAMPLE or MARK, with a time");
}

/* Read the whole lines of `text`, and remove them. False if a crash has left zeros after them. */
static bool read_lines(struct converter *converter, GString *text)
{
    char *line = text->str;
    char *end = line + strcspn(line, "\n");
    for (; *end == '\n' && (size_t)(end - line) <= LONGEST_LINE; end = line + strcspn(line, "\n")) {
        *end = '\0';
        read_line(converter, line);
        converter->line_number++;
        line = end + 1;
    }
    if ((size_t)(end - line) > LONGEST_LINE)
        reject(converter, "the line is longer than 60,000 bytes");
    bool has_zeros = end < text->str + text->len;
    g_string_erase(text, 0, line - text->str);
    return !has_zeros;
}

/* `rest` is a last line with no end, whose number may have lost digits. */
static void finish(struct converter *converter, const char *rest, bool is_cut)
{
    if (converter->line_number == 1 && strstr(rest, "\rDATE"))
        reject(converter, "the lines end in CR alone; convert them to LF or CRLF");
    if (converter->is_open && after("END_SAMPLE", rest))
        end_census(converter);
    else
        is_cut |= rest[strspn(rest, " \t\r\x1a")] != '\0';
    if (converter->is_open)
        write_begin(converter);
    if (converter->is_open || is_cut) {
        print_warning("%s: the profile is cut short at line %" PRIu64 "\n"
                      "The censuses before it were read. The program was probably killed, or is "
                      "still running.",
                      converter->name, converter->line_number);
        return;
    }
    uint8_t *at = (uint8_t *)output_room(converter->out, EVL_ID_SIZE);
    converter->out->at = (char *)evl_put_U16(at, EVL_END_MARKER);
}

void convert_hp_file(struct evl_source *source, const char *name, struct output *eventlog)
{
    struct converter converter = {.name = name, .out = eventlog, .line_number = 1};
    put_log_header(eventlog);
    g_autoptr(GString) text = g_string_new(nullptr);
    g_autofree uint8_t *buffer = g_malloc(READ_SIZE);
    bool is_text = true;
    size_t got;
    while (is_text && evl_source_read(source, buffer, READ_SIZE, &got) == EVL_OK) {
        g_string_append_len(text, (const char *)buffer, (gssize)got);
        is_text = read_lines(&converter, text);
    }
    if (source->error->status < 0)
        fail("%s: %s", name, source->error->text);
    finish(&converter, text->str, !is_text || source->unpacking_failed);
}
