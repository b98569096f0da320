#include "viewer/api.h"

#include "support/units.h"
#include "viewer/event_list.h"
#include "viewer/page.h"
#include "viewer/panels.h"
#include "viewer/windows.h"

#include <errno.h>
#include <inttypes.h>
#include <stdatomic.h>
#include <unistd.h>

enum { TOKEN_BYTES = 16 };

struct call {
    const struct http_request *request;
    struct viewer *viewer;
    const struct status *status;
    struct reading reading;
    struct output *out;
    const char *mistake; /* the parameter that is wrong, if any is */
};

static char *random_prefix(void)
{
    uint8_t token[TOKEN_BYTES];
    if (getentropy(token, sizeof token) != 0)
        fail("cannot make a random token: %s", strerror(errno));
    GString *prefix = g_string_new("/");
    for (size_t i = 0; i < sizeof token; i++)
        g_string_append_printf(prefix, "%02x", token[i]);
    g_string_append_c(prefix, '/');
    return g_string_free(prefix, false);
}

struct api api_new(struct viewer *viewer)
{
    return (struct api){viewer, random_prefix(), random_prefix()};
}

void api_free(struct api *api)
{
    g_free(api->prefix);
    g_free(api->ticket);
}

/* It takes as long whichever characters are wrong. */
static bool has_prefix(const char *path, const char *prefix)
{
    size_t length = strlen(prefix);
    if (strlen(path) < length)
        return false;
    unsigned differences = 0;
    for (size_t i = 0; i < length; i++)
        differences |= (uint8_t)(path[i] ^ prefix[i]);
    return differences == 0;
}

static const char *text_parameter(const struct call *call, const char *name)
{
    return g_hash_table_lookup(call->request->query, name);
}

static uint64_t number_parameter(struct call *call, const char *name, uint64_t usual, uint64_t most)
{
    const char *text = text_parameter(call, name);
    uint64_t number = usual;
    if (text && (!parse_count(text, &number) || number > most)) {
        call->mistake = name;
        return usual;
    }
    return number;
}

static void answer_status(struct call *call)
{
    put_char(call->out, '{');
    put_status(call->out, call->status);
    put_char(call->out, '}');
}

static struct window window_parameters(struct call *call)
{
    struct window window = {(unsigned)number_parameter(call, "level", 0, MAX_LEAF_SHIFT)};
    uint64_t last = (UINT64_MAX - 1) >> window.level;
    window.first = number_parameter(call, "first", 0, last);
    window.count =
        CLAMP(number_parameter(call, "count", 1, MOST_COLUMNS), 1, last - window.first + 1);
    return window;
}

static void answer_window(struct call *call)
{
    struct window window = window_parameters(call);
    const char *list = text_parameter(call, "tracks");
    g_auto(GStrv) names = g_strsplit(list ? list : "", ",", 0);
    g_autoptr(GArray) ids = g_array_new(false, false, sizeof(struct track_id));
    g_autoptr(GHashTable) seen = id_table_new(nullptr);
    for (char **name = names; *name && !call->mistake; name++) {
        struct track_id id = {};
        if (!parse_track_id(*name, &id))
            call->mistake = "tracks";
        /* A short request could otherwise ask for the busiest track thousands of times. */
        if (g_hash_table_add(seen, id_key(((uint64_t)id.kind << 32) | id.number)))
            g_array_append_val(ids, id);
    }
    if (!call->mistake)
        put_window(call->out, &call->reading, window, ids);
}

static void answer_row(struct call *call)
{
    struct window window = window_parameters(call);
    uint32_t thread = (uint32_t)number_parameter(call, "thread", 0, UINT32_MAX);
    if (call->mistake)
        return;
    struct subject_row *row = row_acquire(&call->reading, thread, text_parameter(call, "group"));
    if (row) {
        put_row_window(call->out, &call->reading, window, row);
        row_release(row);
    }
}

static void answer_panel(struct call *call)
{
    const struct panel *panel = panel_named(text_parameter(call, "name"));
    struct range range = {number_parameter(call, "from", 0, UINT64_MAX),
                          number_parameter(call, "to", UINT64_MAX, UINT64_MAX)};
    if (!panel || range.to_ns < range.from_ns)
        call->mistake = panel ? "to" : "name";
    if (!panel || call->mistake)
        return;
    g_autoptr(GBytes) tables = panel->make(&(struct panel_request){&call->reading, range});
    put_bytes(call->out, bytes_in(tables));
}

static void answer_events(struct call *call)
{
    uint64_t first = number_parameter(call, "first", 0, UINT64_MAX);
    size_t count = number_parameter(call, "count", 1, MOST_EVENT_ROWS);
    if (!call->mistake)
        put_event_rows(call->out, &call->reading, first, count);
}

static void answer_locate(struct call *call)
{
    uint64_t time_ns = number_parameter(call, "time", 0, UINT64_MAX);
    if (!call->mistake)
        put_decimal(call->out, row_at_time(&call->reading, time_ns));
}

static void answer_search(struct call *call)
{
    const char *text = text_parameter(call, "text");
    uint64_t row = number_parameter(call, "row", 0, UINT64_MAX);
    bool is_backward = number_parameter(call, "backward", 0, 1);
    if (!text || strlen(text) > LONGEST_SEARCH || !g_utf8_validate(text, -1, nullptr))
        call->mistake = "text";
    if (call->mistake)
        return;
    struct found_event found = search_events(&call->reading, text, row, is_backward);
    if (found.is_found)
        put_format(call->out, "{\"row\":%" PRIu64 ",\"time\":%" PRIu64 "}", found.row,
                   found.time_ns);
    else
        put_string(call->out, "null");
}

static const struct route {
    const char *path;
    enum : uint8_t { NEEDS_NOTHING, NEEDS_TRACE, NEEDS_BUILT_TRACE } need;
    void (*answer)(struct call *call);
} ROUTES[] = {
    {"status", NEEDS_NOTHING, answer_status},     {"window", NEEDS_TRACE, answer_window},
    {"row", NEEDS_BUILT_TRACE, answer_row},       {"panel", NEEDS_BUILT_TRACE, answer_panel},
    {"events", NEEDS_BUILT_TRACE, answer_events}, {"locate", NEEDS_BUILT_TRACE, answer_locate},
    {"search", NEEDS_BUILT_TRACE, answer_search},
};

static void refuse(struct http_reply *reply, enum http_status status, const char *why,
                   const char *more)
{
    reply->status = status;
    reply->body.at = reply->body.start;
    put_format(&reply->body, "%s%s\n", why, more);
}

static bool is_unwanted(void *state)
{
    const struct call *call = state;
    return viewer_is_stopping(call->viewer) || http_is_abandoned(call->request);
}

static void follow_route(const struct route *route, struct call *call, const struct view *view,
                         struct http_reply *reply)
{
    const struct status *status = &view->status;
    if (route->need != NEEDS_NOTHING && view->is_unreadable) {
        refuse(reply, HTTP_GONE, status->notice, "");
        return;
    }
    if ((route->need >= NEEDS_TRACE && !status->trace) ||
        (route->need == NEEDS_BUILT_TRACE && status->phase == PHASE_INDEXING)) {
        refuse(reply, HTTP_UNAVAILABLE, "the log is still being indexed", "");
        return;
    }
    if (status->trace)
        call->reading = reading_of(status->trace, (struct supervisor){is_unwanted, call});
    route->answer(call);

    if (call->mistake)
        refuse(reply, HTTP_BAD_REQUEST, "this parameter is missing or wrong: ", call->mistake);
    else if (call->reading.log.error.status < 0)
        refuse(reply, HTTP_GONE, "the log could not be read: ", call->reading.log.error.text);
    else if (is_unwanted(call))
        refuse(reply, HTTP_UNAVAILABLE, "the request was stopped", "");
    else
        reply->content_type = "application/json";
}

void api_answer(void *state, const struct http_request *request, struct http_reply *reply)
{
    struct api *api = state;
    if (has_prefix(request->path, api->ticket) && !atomic_exchange(&api->is_ticket_used, true)) {
        reply->status = HTTP_SEE_OTHER;
        reply->location = api->prefix;
        return;
    }
    if (!has_prefix(request->path, api->prefix)) {
        refuse(reply, HTTP_FORBIDDEN, "Use the whole address that evlog printed.", "");
        return;
    }
    const char *path = request->path + strlen(api->prefix);
    if (*path == '\0') {
        reply->content_type = "text/html; charset=utf-8";
        reply->policy = served_page_policy();
        put_served_page(&reply->body);
        return;
    }
    for (const struct route *route = ROUTES; route < ROUTES + COUNT_OF(ROUTES); route++) {
        if (g_str_equal(path, route->path)) {
            struct view view = view_begin(api->viewer);
            struct call call = {request, api->viewer, &view.status, .out = &reply->body};
            follow_route(route, &call, &view, reply);
            view_end(&view);
            return;
        }
    }
    refuse(reply, HTTP_NOT_FOUND, "There is no such page.", "");
}
