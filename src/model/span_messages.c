#include "model/span_messages.h"

#include "base/util.h"

#include <glib.h>

static bool take_prefix(struct evl_bytes *text, struct evl_bytes prefix)
{
    if (!bytes_start_with(*text, prefix))
        return false;
    *text = bytes_after(*text, prefix.size);
    return true;
}

/* Take a number that is a word of its own, and the space after it. */
static bool take_number(struct evl_bytes *text, uint64_t *number)
{
    size_t size = 0;
    for (*number = 0; size < text->size && g_ascii_isdigit(text->data[size]); size++)
        *number = (10 * *number) + (uint64_t)(text->data[size] - '0');
    if (size == 0 || (size < text->size && text->data[size] != ' '))
        return false;
    *text = bytes_after(*text, min_u64(size + 1, text->size));
    return true;
}

/* `START 7 request`: a leading number is a subscript, and none is the same as 0. */
static void read_subscript(struct evl_bytes text, struct span_message *message)
{
    struct evl_bytes rest = text;
    uint64_t subscript;
    bool has_subscript = take_number(&rest, &subscript) && rest.size > 0;
    message->name = has_subscript ? rest : text;
    message->key = has_subscript && subscript == 0 ? rest : text;
}

static enum span_edge read_text(struct evl_bytes text, const struct span_prefixes *prefixes,
                                struct span_message *message)
{
    /* One prefix may begin with the other, and then the longer one is meant. */
    bool is_stop = bytes_start_with(text, prefixes->stop);
    if ((!is_stop || prefixes->start.size > prefixes->stop.size) &&
        take_prefix(&text, prefixes->start)) {
        read_subscript(text, message);
        return SPAN_START;
    }
    if (is_stop) {
        read_subscript(bytes_after(text, prefixes->stop.size), message);
        return SPAN_STOP;
    }

    bool begins = take_prefix(&text, bytes_of("ot2 begin span "));
    if ((!begins && !take_prefix(&text, bytes_of("ot2 end span "))) ||
        !take_number(&text, &message->serial))
        return SPAN_NONE;
    message->name = text;
    return begins ? SPAN_BEGIN_SERIAL : SPAN_END_SERIAL;
}

/* "OT", a version, a type, and a little-endian body. */
static enum span_edge read_binary(struct evl_bytes data, struct span_message *message)
{
    bool begins = take_prefix(&data, bytes_of("OT\3\1"));
    if ((!begins && !take_prefix(&data, bytes_of("OT\3\2"))) || data.size < sizeof message->serial)
        return SPAN_NONE;
    message->serial = __builtin_bswap64(evl_load(data.data, sizeof message->serial));
    message->name = bytes_after(data, sizeof message->serial);
    return begins ? SPAN_BEGIN_SERIAL : SPAN_END_SERIAL;
}

void read_span_message(const struct evl_event *event, const struct span_prefixes *prefixes,
                       struct span_message *message)
{
    message->kind = event->id == EVL_USER_BINARY_MSG
                        ? read_binary(evl_decode_user_binary_msg(event).data, message)
                        : read_text(evl_decode_user_msg(event).text, prefixes, message);
}
