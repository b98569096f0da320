#include "http/server.h"

#include "base/platform.h"
#include "http/library.h"
#include "support/message.h"

#include <errno.h>
#include <netdb.h>
#include <unistd.h>

static constexpr unsigned MAX_CONNECTIONS = 64;
static constexpr unsigned IDLE_SECONDS = 300;

struct http_server {
    struct MHD_Daemon *daemon;
    http_handler *handler;
    void *state;
    char *origin;
    bool is_on_loopback;
};

static bool names_loopback(const char *host)
{
    return g_regex_match_simple("^(localhost|127(\\.\\d+){3}|\\[?::1\\]?)(:\\d+)?\\z", host,
                                G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

static enum MHD_Result add_to_query(void *query, enum MHD_ValueKind, const char *name,
                                    const char *value)
{
    g_hash_table_insert(query, (char *)name, (char *)(value ? value : ""));
    return MHD_YES;
}

static void call_handler(const struct http_server *server, struct MHD_Connection *connection,
                         const char *path, struct http_reply *reply)
{
    g_autoptr(GHashTable) query = g_hash_table_new(g_str_hash, g_str_equal);
    mhd.get_connection_values(connection, MHD_GET_ARGUMENT_KIND, add_to_query, query);
    int socket = mhd.get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
    server->handler(server->state, &(struct http_request){path, query, socket}, reply);
}

static enum MHD_Result send_reply(struct MHD_Connection *connection, struct http_reply *reply)
{
    size_t size = output_bytes(&reply->body).size;
    struct MHD_Response *response = mhd.create_response_from_buffer_with_free_callback(
        size, output_to_string(&reply->body), g_free);
    if (!response)
        return MHD_NO;
    mhd.add_response_header(response, "Content-Type", reply->content_type);
    mhd.add_response_header(response, "Content-Security-Policy", reply->policy);
    mhd.add_response_header(response, "X-Content-Type-Options", "nosniff");
    mhd.add_response_header(response, "Referrer-Policy", "no-referrer");
    mhd.add_response_header(response, "Cache-Control", "no-store");
    if (reply->location)
        mhd.add_response_header(response, "Location", reply->location);
    enum MHD_Result result = mhd.queue_response(connection, reply->status, response);
    mhd.destroy_response(response);
    return result;
}

static enum MHD_Result on_request(void *state, struct MHD_Connection *connection, const char *path,
                                  const char *method, const char *, const char *, size_t *,
                                  void **progress)
{
    const struct http_server *server = state;
    bool is_get = g_str_equal(method, "GET") || g_str_equal(method, "HEAD");
    /* A reply to the first call, which brings only the headers, would close the connection. */
    if (is_get && !*progress) {
        *progress = connection;
        return MHD_YES;
    }

    struct http_reply reply = {
        .status = HTTP_OK,
        .content_type = "text/plain; charset=utf-8",
        .body = output_to_memory(),
        .policy = "default-src 'none'; frame-ancestors 'none'",
    };
    const char *host = mhd.lookup_connection_value(connection, MHD_HEADER_KIND, "Host");
    if (server->is_on_loopback && !(host && names_loopback(host))) {
        reply.status = HTTP_FORBIDDEN;
        put_format(&reply.body, "Use the address %s.\n", server->origin);
    } else if (!is_get) {
        reply.status = HTTP_BAD_METHOD;
        put_string(&reply.body, "Only GET is served.\n");
    } else {
        call_handler(server, connection, path, &reply);
    }
    return send_reply(connection, &reply);
}

static int listen_on(const char *address, uint16_t port)
{
    g_autofree char *service = g_strdup_printf("%u", port);
    struct addrinfo hints = {.ai_flags = AI_NUMERICHOST, .ai_socktype = SOCK_STREAM};
    struct addrinfo *found = nullptr;
    if (getaddrinfo(address, service, &hints, &found) != 0)
        fail_usage("\"%s\" is not a numeric address\nGive one such as 127.0.0.1 or 0.0.0.0.",
                   address);

    int reuse = 1;
    int fd = evl_open_socket(found->ai_family, true);
    if (fd < 0 || setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &reuse, sizeof reuse) != 0 ||
        bind(fd, found->ai_addr, found->ai_addrlen) != 0 || listen(fd, SOMAXCONN) != 0)
        fail("cannot listen on port %u of %s: %s\nChoose another port, or 0 for any free one.",
             port, address, strerror(errno));
    freeaddrinfo(found);
    return fd;
}

static char *origin_of(int fd, const char *address)
{
    struct sockaddr_storage bound;
    socklen_t size = sizeof bound;
    char port[NI_MAXSERV] = "";
    getsockname(fd, (struct sockaddr *)&bound, &size);
    getnameinfo((struct sockaddr *)&bound, size, nullptr, 0, port, sizeof port, NI_NUMERICSERV);
    if (strchr(address, ':'))
        return g_strdup_printf("http://[%s]:%s", address, port);
    return g_strdup_printf("http://%s:%s", address, port);
}

struct http_server *http_serve(const char *address, uint16_t port, http_handler *handler,
                               void *state)
{
    address = address ? address : "127.0.0.1";
    load_microhttpd();
    int fd = listen_on(address, port);
    struct http_server *server = g_new(struct http_server, 1);
    *server = (struct http_server){
        .handler = handler,
        .state = state,
        .origin = origin_of(fd, address),
        .is_on_loopback = names_loopback(address),
    };
    server->daemon = mhd.start_daemon(
        MHD_USE_THREAD_PER_CONNECTION | MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_ITC, 0, nullptr,
        nullptr, on_request, server, MHD_OPTION_LISTEN_SOCKET, fd, MHD_OPTION_CONNECTION_LIMIT,
        MAX_CONNECTIONS, MHD_OPTION_CONNECTION_TIMEOUT, IDLE_SECONDS, MHD_OPTION_END);
    if (!server->daemon)
        fail("cannot start a server at %s: %s", server->origin, strerror(errno));
    return server;
}

const char *http_origin(const struct http_server *server)
{
    return server->origin;
}

void http_stop(struct http_server *server)
{
    mhd.stop_daemon(server->daemon);
    g_free(server->origin);
    g_free(server);
}

bool http_is_abandoned(const struct http_request *request)
{
    char next;
    return request->socket >= 0 && recv(request->socket, &next, 1, MSG_PEEK | MSG_DONTWAIT) == 0;
}
