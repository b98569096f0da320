#include "browser.h"

#include "viewer/panels.h"
#include "viewer/windows.h"

#include <inttypes.h>

struct browser browser_open(struct log *log)
{
    struct view_options options = {{bytes_of("START "), bytes_of("STOP ")}, true};
    struct viewer *viewer = viewer_new(log->name, options);
    viewer_load(viewer, log, nullptr, nullptr, nullptr);
    return (struct browser){log, api_new(viewer)};
}

void browser_close(struct browser *browser)
{
    viewer_free(browser->api.viewer);
    api_free(&browser->api);
    log_close(browser->log);
}

enum http_status browse(struct browser *browser, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *target = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    char *query_text = target + strcspn(target, "?");
    if (*query_text)
        *query_text++ = '\0';
    g_autoptr(GHashTable) query = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
    g_auto(GStrv) pairs = g_strsplit(query_text, "&", 0);
    for (char **pair = pairs; *pair; pair++) {
        size_t length = strcspn(*pair, "=");
        g_hash_table_insert(query, g_strndup(*pair, length), *pair + length + !!(*pair)[length]);
    }

    g_autofree char *path = g_strconcat(browser->api.prefix, target, nullptr);
    struct http_reply reply = {HTTP_OK, "text/plain", output_to_memory()};
    api_answer(&browser->api, &(struct http_request){path, query, -1}, &reply);
    struct evl_bytes body = output_bytes(&reply.body);
    REQUIRE(body.size > 0 && g_utf8_validate_len((const char *)body.data, body.size, nullptr));
    output_close(&reply.body);
    return reply.status;
}

#define MUST_ANSWER(browser, ...) REQUIRE(browse(browser, __VA_ARGS__) == HTTP_OK)

static char *track_list(struct trace *trace)
{
    g_autoptr(GArray) ids = shown_tracks(trace);
    GString *list = g_string_new(nullptr);
    for (guint i = 0; i < ids->len; i++) {
        g_autofree char *name = track_id_text(g_array_index(ids, struct track_id, i));
        g_string_append_printf(list, "%s%s", i > 0 ? "," : "", name);
    }
    return g_string_free(list, false);
}

static void browse_window(struct browser *browser, const char *tracks, unsigned level,
                          uint64_t time_ns)
{
    g_autofree char *window = g_strdup_printf("level=%u&first=%" PRIu64 "&count=24", level,
                                              min_u64(time_ns, UINT64_MAX - 1) >> level);
    MUST_ANSWER(browser, "window?%s&tracks=%s", window, tracks);
    MUST_ANSWER(browser, "row?%s&thread=1", window);
    MUST_ANSWER(browser, "row?%s&group=worker-#", window);
}

void browse_everything(struct browser *browser)
{
    struct view view = view_begin(browser->api.viewer);
    struct range span = view.status.trace->span;
    g_autofree char *tracks = track_list(view.status.trace);
    bool is_unreadable = view.is_unreadable;
    view_end(&view);
    MUST_ANSWER(browser, "status");
    if (is_unreadable)
        return;

    uint64_t middle_ns = span.from_ns + (range_length(span) / 2);
    unsigned widest = MIN(g_bit_storage(range_length(span) / 16), MAX_LEAF_SHIFT);
    browse_window(browser, tracks, widest, span.from_ns);
    browse_window(browser, tracks, widest / 2, middle_ns);
    browse_window(browser, tracks, 0, span.to_ns);
    for (const struct panel *panel = PANELS; panel->name; panel++)
        MUST_ANSWER(browser, "panel?name=%s&from=%" PRIu64, panel->name, middle_ns);
    MUST_ANSWER(browser, "events?first=1&count=50");
    MUST_ANSWER(browser, "locate?time=%" PRIu64, middle_ns);
    MUST_ANSWER(browser, "search?text=thread&row=2");
    MUST_ANSWER(browser, "search?text=é&row=40&backward=1");
}
