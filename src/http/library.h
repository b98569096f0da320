/*
 * libmicrohttpd, loaded when a server starts. It brings GnuTLS and six more libraries, which would
 * take every command longer to load than a small log takes to read.
 */
#pragma once

#include <microhttpd.h>

#define MICROHTTPD_FUNCTIONS(X)                                                                    \
    X(add_response_header)                                                                         \
    X(create_response_from_buffer_with_free_callback)                                              \
    X(destroy_response)                                                                            \
    X(get_connection_info)                                                                         \
    X(get_connection_values)                                                                       \
    X(lookup_connection_value)                                                                     \
    X(queue_response)                                                                              \
    X(start_daemon)                                                                                \
    X(stop_daemon)

/* mhd.NAME() is MHD_NAME(), once it has been loaded. */
extern struct microhttpd {
#define DECLARE(name) typeof(MHD_##name) *(name);
    MICROHTTPD_FUNCTIONS(DECLARE)
#undef DECLARE
} mhd;

/* A failure ends the program with a message. */
void load_microhttpd(void);
