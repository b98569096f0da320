/* Connecting to a socket without waiting for it. Each gives a descriptor, or -1 and the reason. */
#pragma once

#include <stddef.h>

int dial_unix(const char *path, const char **failure);

/* A name can have several addresses. Successive attempts try them in turn. */
int dial_tcp(const char *host, const char *port, size_t attempt, const char **failure);

/* Once the descriptor can be written to: why it did not connect, or null. */
const char *dial_failure(int fd);
