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
static struct span_message with_subscript(struct span_message message, struct evl_bytes text)
{
    uint64_t subscript;
    message.key = message.name = text;
    if (take_number(&text, &subscript) && text.size > 0) {
        message.name = text;
        message.key = subscript == 0 ? text : message.key;
    }
    return message;
}

static struct span_message of_text(struct evl_bytes text, const struct span_prefixes *prefixes)
{
    /* One prefix may begin with the other, and then the longer one is meant. */
    bool is_stop = bytes_start_with(text, prefixes->stop);
    if ((!is_stop || prefixes->start.size > prefixes->stop.size) &&
        take_prefix(&text, prefixes->start))
        return with_subscript((struct span_message){SPAN_START}, text);
    if (is_stop)
        return with_subscript((struct span_message){SPAN_STOP},
                              bytes_after(text, prefixes->stop.size));

    uint64_t serial;
    if (take_prefix(&text, bytes_of("ot2 begin span ")) && take_number(&text, &serial))
        return (struct span_message){SPAN_BEGIN_SERIAL, .name = text, .serial = serial};
    if (take_prefix(&text, bytes_of("ot2 end span ")) && take_number(&text, &serial))
        return (struct span_message){SPAN_END_SERIAL, .serial = serial};
    return (struct span_message){};
}

/* "OT", a version, a type, and a little-endian body. */
static struct span_message of_binary(struct evl_bytes data)
{
    struct span_message message = {};
    if (take_prefix(&data, bytes_of("OT\3\1")))
        message.kind = SPAN_BEGIN_SERIAL;
    else if (take_prefix(&data, bytes_of("OT\3\2")))
        message.kind = SPAN_END_SERIAL;
    if (message.kind == SPAN_NONE || data.size < sizeof message.serial)
        return (struct span_message){};
    message.serial = __builtin_bswap64(evl_load(data.data, sizeof message.serial));
    message.name = bytes_after(data, sizeof message.serial);
    return message;
}

struct span_message span_message_of(const struct evl_event *event,
                                    const struct span_prefixes *prefixes)
{
    if (event->id == EVL_USER_BINARY_MSG)
        return of_binary(evl_decode_user_binary_msg(event).data);
    return of_text(evl_decode_user_msg(event).text, prefixes);
}
