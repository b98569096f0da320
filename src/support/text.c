#include "support/text.h"

static constexpr uint8_t FIRST_NON_ASCII = 0x80;
static constexpr size_t LONGEST_CHARACTER = 6;

gunichar take_character(struct evl_bytes *text)
{
    gunichar character = text->data[0];
    size_t size = 1;
    if (character >= FIRST_NON_ASCII) {
        character = g_utf8_get_char_validated((const char *)text->data, (gssize)text->size);
        if (g_unichar_validate(character))
            size = (size_t)g_utf8_skip[text->data[0]];
        else
            character = INVALID_BYTE;
    }
    *text = bytes_after(*text, size);
    return character;
}

void put_character(struct output *out, gunichar character)
{
    if (character == INVALID_BYTE)
        character = REPLACEMENT_CHARACTER;
    int size = g_unichar_to_utf8(character, output_room(out, LONGEST_CHARACTER));
    out->at += size;
}

static inline uint64_t copy_word(char *to, const uint8_t *from)
{
    uint64_t word;
    memcpy(&word, from, sizeof word);
    memcpy(to, &word, sizeof word);
    return word;
}

/* Most texts are short and ASCII, so copy and check them in one go, a word at a time. */
static inline bool put_if_ascii(struct output *out, struct evl_bytes text)
{
    char *at = output_room(out, text.size);
    uint64_t bits = 0;
    if (text.size >= sizeof bits) {
        size_t last = text.size - sizeof bits;
        for (size_t i = 0; i < last; i += sizeof bits)
            bits |= copy_word(at + i, text.data + i);
        bits |= copy_word(at + last, text.data + last);
    } else {
        for (size_t i = 0; i < text.size; i++) {
            at[i] = (char)text.data[i];
            bits |= text.data[i];
        }
    }
    if (bits & 0x8080'8080'8080'8080)
        return false;
    out->at = at + text.size;
    return true;
}

[[gnu::noinline]] static void put_repaired(struct output *out, struct evl_bytes text)
{
    while (text.size > 0) {
        const char *valid_end;
        g_utf8_validate_len((const char *)text.data, text.size, &valid_end);
        size_t valid = (size_t)(valid_end - (const char *)text.data);
        put_bytes(out, (struct evl_bytes){text.data, valid});
        text = bytes_after(text, valid);
        if (text.size > 0)
            put_character(out, take_character(&text));
    }
}

void put_utf8(struct output *out, struct evl_bytes text)
{
    if (!put_if_ascii(out, text))
        put_repaired(out, text);
}

static bool is_control(gunichar character)
{
    return character != INVALID_BYTE && g_unichar_iscntrl(character);
}

static inline bool is_plain(uint8_t byte)
{
    return byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\';
}

/* Copy the printable ASCII at the start of a text, up to a quote or a backslash. */
static struct evl_bytes put_plain_start(struct output *out, struct evl_bytes text)
{
    char *at = output_room(out, text.size);
    size_t size = 0;
    for (; size < text.size && is_plain(text.data[size]); size++)
        at[size] = (char)text.data[size];
    out->at = at + size;
    return bytes_after(text, size);
}

/* `quoted` lists the printable characters that need a backslash. */
static void put_escaped(struct output *out, struct evl_bytes text, const char *quoted,
                        const char *code_prefix)
{
    while (text.size > 0 && (text = put_plain_start(out, text)).size > 0) {
        gunichar character = take_character(&text);
        if (character == '\n') {
            put_string(out, "\\n");
        } else if (character == '\t') {
            put_string(out, "\\t");
        } else if (is_control(character)) {
            put_format(out, "%s%02x", code_prefix, character);
        } else {
            if (character < FIRST_NON_ASCII && strchr(quoted, (int)character))
                put_char(out, '\\');
            put_character(out, character);
        }
    }
}

void put_for_terminal(struct output *out, struct evl_bytes text)
{
    put_escaped(out, text, "", "\\x");
}

char *text_for_terminal(struct evl_bytes text)
{
    struct output out = output_to_memory();
    put_for_terminal(&out, text);
    return output_to_string(&out);
}

void put_json_string(struct output *out, struct evl_bytes text)
{
    put_char(out, '"');
    put_escaped(out, text, "\"\\", "\\u00");
    put_char(out, '"');
}

void put_csv_field(struct output *out, struct evl_bytes text)
{
    static const bool is_quoted[UINT8_MAX + 1] = {['"'] = true,  [','] = true,  [';'] = true,
                                                  ['\n'] = true, ['\r'] = true, ['\t'] = true};
    bool needs_quotes = false;
    for (size_t i = 0; i < text.size; i++)
        needs_quotes |= is_quoted[text.data[i]];
    if (needs_quotes)
        put_char(out, '"');
    if (text.size > 0 && text.data[0] != '\0' && strchr("=+-@\t\r", text.data[0]))
        put_char(out, '\'');
    while (text.size > 0 && (text = put_plain_start(out, text)).size > 0) {
        gunichar character = take_character(&text);
        if (character == '"')
            put_char(out, '"');
        if (is_control(character) && character != '\n' && character != '\t')
            put_format(out, "\\x%02x", character);
        else
            put_character(out, character);
    }
    if (needs_quotes)
        put_char(out, '"');
}

void put_hex(struct output *out, struct evl_bytes bytes)
{
    char *at = output_room(out, 2 * bytes.size);
    for (size_t i = 0; i < bytes.size; i++) {
        *at++ = "0123456789abcdef"[bytes.data[i] >> 4];
        *at++ = "0123456789abcdef"[bytes.data[i] & 0xf];
    }
    out->at = at;
}

static size_t character_width(gunichar character)
{
    if (character < FIRST_NON_ASCII || character == INVALID_BYTE)
        return 1;
    if (g_unichar_iszerowidth(character))
        return 0;
    return g_unichar_iswide(character) ? 2 : 1;
}

size_t text_width(struct evl_bytes text)
{
    size_t width = 0;
    while (text.size > 0)
        width += character_width(take_character(&text));
    return width;
}

struct evl_bytes text_prefix(struct evl_bytes text, size_t width)
{
    struct evl_bytes rest = text;
    size_t size = 0;
    for (size_t used = 0; rest.size > 0; size = text.size - rest.size) {
        used += character_width(take_character(&rest));
        if (used > width)
            break;
    }
    return (struct evl_bytes){text.data, size};
}
