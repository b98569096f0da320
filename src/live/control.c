#include "live/control.h"

bool control_send(struct feed *feed, enum control command)
{
    /* The magic, the version, and a namespace after its length. The command replaces the NUL. */
    uint8_t message[] = "\xf0\x9e\x97\x8c"
                        "\x00"
                        "\x0f"
                        "eventlog-socket";
    message[sizeof message - 1] = command;
    return feed_send(feed, (struct evl_bytes){message, sizeof message});
}
