#include "render/event_forms.h"

#include "support/text.h"

void put_event_string(struct output *out, const struct event_style *style, struct evl_bytes text)
{
    if (style->for_terminal)
        put_for_terminal(out, text);
    else
        put_utf8(out, text);
}

static void put_name(struct output *out, const char *const *names, size_t count, uint64_t index,
                     uint64_t number)
{
    if (index < count && names[index]) {
        put_string(out, names[index]);
    } else {
        put_string(out, "unknown ");
        put_decimal(out, number);
    }
}

static void form_text(struct output *out, const struct form_input *input)
{
    put_event_string(out, input->style, input->value->bytes);
}

static void form_number(struct output *out, const struct form_input *input)
{
    put_decimal(out, input->value->number);
}

static void form_thread(struct output *out, const struct form_input *input)
{
    const struct event_style *style = input->style;
    put_decimal(out, input->value->number);
    if (!style->label_of)
        return;
    struct evl_bytes label = style->label_of(style->labels, (uint32_t)input->value->number);
    if (label.data) {
        put_string(out, " \"");
        put_event_string(out, style, label);
        put_char(out, '"');
    }
}

static void form_hex(struct output *out, const struct form_input *input)
{
    uint64_t number = input->value->number;
    for (int shift = (63 - __builtin_clzll(number | 1)) / 4 * 4; shift >= 0; shift -= 4)
        put_char(out, "0123456789abcdef"[(number >> shift) & 0xf]);
}

static void form_plus1(struct output *out, const struct form_input *input)
{
    put_decimal(out, input->value->number + 1);
}

static void form_low16(struct output *out, const struct form_input *input)
{
    put_decimal(out, (uint16_t)input->value->number);
}

/* The leading digits of a text, as a number. With none, the text as it is. */
static void form_digits(struct output *out, const struct form_input *input)
{
    struct evl_bytes text = input->value->bytes;
    size_t end = 0;
    while (end < text.size && g_ascii_isdigit(text.data[end]))
        end++;
    size_t start = 0;
    while (start + 1 < end && text.data[start] == '0')
        start++;
    put_event_string(out, input->style,
                     end > 0 ? (struct evl_bytes){text.data + start, end - start} : text);
}

struct status_names status_names(uint16_t status)
{
    static const struct status_names names[] = {
        [0] = {"No stop thread status", "NoStatus"},
        [EVL_STOP_HEAP_OVERFLOW] = {"heap overflow", "HeapOverflow"},
        [EVL_STOP_STACK_OVERFLOW] = {"stack overflow", "StackOverflow"},
        [EVL_STOP_YIELDING] = {"thread yielding", "ThreadYielding"},
        [EVL_STOP_BLOCKED] = {"thread blocked", "ThreadBlocked"},
        [EVL_STOP_FINISHED] = {"thread finished", "ThreadFinished"},
        [EVL_STOP_FOREIGN_CALL] = {"making a foreign call", "ForeignCall"},
        [EVL_STOP_MVAR] = {"blocked on an MVar", "BlockedOnMVar"},
        [EVL_STOP_BLACK_HOLE] = {"blocked on a black hole", "BlockedOnBlackHole"},
        [EVL_STOP_READ] = {"blocked on I/O read", "BlockedOnRead"},
        [EVL_STOP_WRITE] = {"blocked on I/O write", "BlockedOnWrite"},
        [EVL_STOP_DELAY] = {"blocked on threadDelay", "BlockedOnDelay"},
        [EVL_STOP_STM] = {"blocked in STM retry", "BlockedOnSTM"},
        [EVL_STOP_DO_PROC] = {"blocked on asyncDoProc", "BlockedOnDoProc"},
        [EVL_STOP_C_CALL] = {"blocked in a foreign call", "BlockedOnCCall"},
        [EVL_STOP_C_CALL_INTERRUPTIBLE] = {"blocked in a foreign call",
                                           "BlockedOnCCall_NoUnblockExc"},
        [EVL_STOP_THROW_TO] = {"blocked in throwTo", "BlockedOnMsgThrowTo"},
        [EVL_STOP_MIGRATING] = {"thread migrating", "ThreadMigrating"},
        [EVL_STOP_MVAR_READ] = {"blocked reading an MVar", "BlockedOnMVarRead"},
        [EVL_STOP_IO_COMPLETION] = {"blocked on I/O completion", "BlockedOnIOCompletion"},
    };
    return names[status < COUNT_OF(names) && names[status].text ? status : 0];
}

/* The field after it, if it is there, is the black hole's owner. */
static void form_status(struct output *out, const struct form_input *input)
{
    uint16_t status = (uint16_t)input->value->number;
    if (status == EVL_STOP_BLACK_HOLE && input->present > 1) {
        put_string(out, "blocked on black hole owned by thread ");
        form_thread(out, &(struct form_input){input->style, input->value + 1});
    } else {
        put_string(out, status_names(status).text);
    }
}

static void form_capset(struct output *out, const struct form_input *input)
{
    static const char *const names[] = {
        [0] = "CapsetUnknown",
        [EVL_CAPSET_CUSTOM] = "CapsetCustom",
        [EVL_CAPSET_OS_PROCESS] = "CapsetOsProcess",
        [EVL_CAPSET_CLOCK_DOMAIN] = "CapsetClockDomain",
    };
    put_string(out, names[input->value->number < COUNT_OF(names) ? input->value->number : 0]);
}

static void form_tag(struct output *out, const struct form_input *input)
{
    constexpr uint64_t first_tag = 0x50;
    static const char *const names[] = {"Ready", "NewPE",     "PETIDS",  "Finish", "FailPE",
                                        "RFork", "Connect",   "DataMes", "Head",   "Constr",
                                        "Part",  "Terminate", "Packet"};
    put_name(out, names, COUNT_OF(names), input->value->number - first_tag, input->value->number);
}

static void form_breakdown(struct output *out, const struct form_input *input)
{
    static const char *const names[] = {
        nullptr,    "cost centre", "module",       "closure description", "type description",
        "retainer", "biography",   "closure type", "info table",          "era"};
    put_name(out, names, COUNT_OF(names), input->value->number, input->value->number);
}

/* This field and all the later ones. */
static void form_filters(struct output *out, const struct form_input *input)
{
    const char *lead = " filtered by ";
    for (size_t i = 0; i < input->present; i++) {
        if (input->value[i].bytes.size == 0)
            continue;
        put_string(out, lead);
        put_event_string(out, input->style, input->value[i].bytes);
        put_string(out, ", ");
        lead = "";
    }
}

static void form_balanced(struct output *out, const struct form_input *input)
{
    if (input->present == 0)
        return;
    put_string(out, ", ");
    put_decimal(out, input->value->number);
    put_string(out, " bytes balanced par copied");
}

static void form_caf(struct output *out, const struct form_input *input)
{
    if (input->value->number & 1)
        put_string(out, " CAF");
}

static void form_stack(struct output *out, const struct form_input *input)
{
    for (size_t i = 0; i < evl_stack_depth(input->value->bytes); i++) {
        if (i > 0)
            put_string(out, ", ");
        put_decimal(out, evl_stack_at(input->value->bytes, i));
    }
}

static void form_latin1(struct output *out, const struct form_input *input)
{
    struct output text = output_to_memory();
    for (size_t i = 0; i < input->value->bytes.size; i++)
        put_character(&text, input->value->bytes.data[i]);
    put_event_string(out, input->style, output_bytes(&text));
    output_close(&text);
}

static bool is_printable(gunichar character)
{
    if (character >= ' ' && character <= '~')
        return true;
    if (character == INVALID_BYTE)
        return false;
    switch (g_unichar_type(character)) {
    case G_UNICODE_CONTROL:
    case G_UNICODE_FORMAT:
    case G_UNICODE_SURROGATE:
    case G_UNICODE_PRIVATE_USE:
    case G_UNICODE_UNASSIGNED:
    case G_UNICODE_LINE_SEPARATOR:
    case G_UNICODE_PARAGRAPH_SEPARATOR:
        return false;
    default:
        return true;
    }
}

static void form_dots(struct output *out, const struct form_input *input)
{
    for (struct evl_bytes rest = input->value->bytes; rest.size > 0;) {
        gunichar character = take_character(&rest);
        put_character(out, is_printable(character) ? character : '.');
    }
}

/* As Haskell's `show` prints a string. */
static void put_haskell_string(struct output *out, struct evl_bytes text)
{
    static const char *const controls[] = {"NUL", "SOH", "STX", "ETX", "EOT", "ENQ", "ACK", "a",
                                           "b",   "t",   "n",   "v",   "f",   "r",   "SO",  "SI",
                                           "DLE", "DC1", "DC2", "DC3", "DC4", "NAK", "SYN", "ETB",
                                           "CAN", "EM",  "SUB", "ESC", "FS",  "GS",  "RS",  "US"};
    constexpr gunichar shift_out = 0x0e;
    constexpr gunichar delete = 0x7f;
    put_char(out, '"');
    while (text.size > 0) {
        gunichar character = take_character(&text);
        uint8_t next = text.size > 0 ? text.data[0] : 0;
        if (character < COUNT_OF(controls))
            put_format(out, "\\%s", controls[character]);
        else if (character == '"' || character == '\\')
            put_format(out, "\\%c", (char)character);
        else if (character < delete)
            put_char(out, (char)character);
        else if (character == delete)
            put_string(out, "\\DEL");
        else
            put_format(out, "\\%u", character == INVALID_BYTE ? REPLACEMENT_CHARACTER : character);
        if ((character > delete && g_ascii_isdigit(next)) ||
            (character == shift_out && next == 'H'))
            put_string(out, "\\&");
    }
    put_char(out, '"');
}

static void form_list(struct output *out, const struct form_input *input)
{
    struct evl_bytes strings = input->value->bytes;
    while (strings.size > 0 && strings.data[strings.size - 1] == '\0')
        strings.size--;
    put_char(out, '[');
    do {
        struct evl_bytes string = {};
        evl_next_string(&strings, &string);
        put_haskell_string(out, string);
        put_char(out, strings.size > 0 ? ',' : ']');
    } while (strings.size > 0);
}

form_function *form_named(struct evl_bytes name)
{
    static const struct {
        const char *name;
        form_function *function;
    } forms[] = {
        {"balanced", form_balanced}, {"breakdown", form_breakdown},
        {"caf", form_caf},           {"capset", form_capset},
        {"digits", form_digits},     {"dots", form_dots},
        {"filters", form_filters},   {"hex", form_hex},
        {"latin1", form_latin1},     {"list", form_list},
        {"low16", form_low16},       {"number", form_number},
        {"plus1", form_plus1},       {"stack", form_stack},
        {"status", form_status},     {"tag", form_tag},
        {"text", form_text},         {"thread", form_thread},
    };
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        if (bytes_equal(name, bytes_of(forms[i].name)))
            return forms[i].function;
    }
    return nullptr;
}
