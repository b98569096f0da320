#include "edit/pseudonyms.h"

static const char *const SPAN_PREFIXES[] = {"START ", "STOP "};

struct known_text {
    struct evl_bytes text;
    uint64_t number; /* from 1 */
};

struct pseudonyms pseudonyms_new(void)
{
    return (struct pseudonyms){named_table_new(sizeof(struct known_text), nullptr),
                               output_to_memory()};
}

void pseudonyms_free(struct pseudonyms *pseudonyms)
{
    named_table_free(&pseudonyms->texts);
    output_close(&pseudonyms->name);
}

static uint64_t number_of(struct pseudonyms *pseudonyms, struct evl_bytes text)
{
    struct known_text *known = named_table_get(&pseudonyms->texts, text);
    if (known->number == 0)
        known->number = pseudonyms->texts.items->len;
    return known->number;
}

/* Letters, because labels that differ only in their digits are taken for one group of threads. */
void put_pseudonym(struct pseudonyms *pseudonyms, struct evl_bytes text)
{
    constexpr uint64_t letters = 'z' - 'a' + 1;
    put_string(&pseudonyms->name, "text_");
    for (uint64_t rest = number_of(pseudonyms, text); rest > 0; rest = (rest - 1) / letters)
        put_char(&pseudonyms->name, (char)('a' + ((rest - 1) % letters)));
}

/* The number in "START 17 name" may be a secret too. */
static struct evl_bytes put_subscript(struct pseudonyms *pseudonyms, struct evl_bytes rest)
{
    size_t digits = 0;
    while (digits < rest.size && g_ascii_isdigit(rest.data[digits]))
        digits++;
    if (digits == 0 || digits == rest.size || rest.data[digits] != ' ')
        return rest;
    put_decimal(&pseudonyms->name, number_of(pseudonyms, (struct evl_bytes){rest.data, digits}));
    put_char(&pseudonyms->name, ' ');
    return bytes_after(rest, digits + 1);
}

void put_message_pseudonym(struct pseudonyms *pseudonyms, struct evl_bytes message)
{
    for (size_t i = 0; i < COUNT_OF(SPAN_PREFIXES); i++) {
        struct evl_bytes prefix = bytes_of(SPAN_PREFIXES[i]);
        if (bytes_start_with(message, prefix)) {
            put_bytes(&pseudonyms->name, prefix);
            message = put_subscript(pseudonyms, bytes_after(message, prefix.size));
            break;
        }
    }
    put_pseudonym(pseudonyms, message);
}
