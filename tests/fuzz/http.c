/* Any text as a request to the viewer: a path, and a query that is already decoded. */
#include "browser.h"

static const char *const LOGS[] = {
    FIXTURES "/awkward/restarted.eventlog",
    FIXTURES "/../fuzz/inputs/log/every-event",
    FIXTURES "/../fuzz/inputs/log/extremes",
};

static struct browser browsers[COUNT_OF(LOGS)];

void fuzz_set_up(void)
{
    for (size_t i = 0; i < COUNT_OF(LOGS); i++)
        browsers[i] = browser_open(log_open(LOGS[i]));
}

void fuzz(struct evl_bytes input)
{
    g_autofree char *target = input_text(input);
    for (size_t i = 0; i < COUNT_OF(LOGS); i++) {
        enum http_status status = browse(&browsers[i], "%s", target);
        REQUIRE(status == HTTP_OK || status == HTTP_BAD_REQUEST || status == HTTP_NOT_FOUND);
    }
}
