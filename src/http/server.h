/* A small HTTP server for GET requests, which answers each connection on a thread of its own. */
#pragma once

#include "support/output.h"

enum http_status : unsigned {
    HTTP_OK = 200,
    HTTP_SEE_OTHER = 303,
    HTTP_BAD_REQUEST = 400,
    HTTP_FORBIDDEN = 403,
    HTTP_NOT_FOUND = 404,
    HTTP_BAD_METHOD = 405,
    HTTP_GONE = 410,
    HTTP_UNAVAILABLE = 503,
};

struct http_request {
    const char *path;
    GHashTable *query; /* decoded values by their names */
    int socket;        /* -1 if the request did not come over one */
};

struct http_reply {
    enum http_status status;  /* starts as HTTP_OK */
    const char *content_type; /* starts as plain text */
    struct output body;
    const char *policy;   /* the content security policy; it starts as one that allows nothing */
    const char *location; /* for HTTP_SEE_OTHER */
};

typedef void http_handler(void *state, const struct http_request *request,
                          struct http_reply *reply);

struct http_server;

/*
 * Listen on a numeric address, or on loopback if it is null. Port 0 takes a free one. On loopback,
 * a request whose Host is another name is refused, as a web page could send it by DNS rebinding.
 * A failure ends the program with a message.
 */
[[nodiscard]] struct http_server *http_serve(const char *address, uint16_t port,
                                             http_handler *handler, void *state);

/* Such as "http://127.0.0.1:8080". */
const char *http_origin(const struct http_server *server);

/* It waits for the handlers that are running. */
void http_stop(struct http_server *server);

/* Whether the client has hung up, so that long work can stop. */
bool http_is_abandoned(const struct http_request *request);
