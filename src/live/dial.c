#include "live/dial.h"

#include "base/platform.h"
#include "support/message.h"

#include <errno.h>
#include <glib.h>
#include <netdb.h>
#include <sys/un.h>
#include <unistd.h>

/* A quiet program and a machine that has gone look the same, until a probe goes unanswered. */
static constexpr int PROBE_SECONDS = 5;

static int dial(const struct sockaddr *address, socklen_t size, const char **failure)
{
    int fd = evl_open_socket(address->sa_family, false);
    if (fd >= 0 && (connect(fd, address, size) == 0 || errno == EINPROGRESS))
        return fd;
    *failure = g_strerror(errno);
    if (fd >= 0)
        close(fd);
    return -1;
}

int dial_unix(const char *path, const char **failure)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    if (g_strlcpy(address.sun_path, path, sizeof address.sun_path) >= sizeof address.sun_path)
        fail("%s: the path is too long for a socket\nName it from its own folder.", path);
    return dial((const struct sockaddr *)&address, sizeof address, failure);
}

int dial_tcp(const char *host, const char *port, size_t attempt, const char **failure)
{
    struct addrinfo hints = {.ai_flags = AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
    struct addrinfo *found = nullptr;
    int status = getaddrinfo(host, port, &hints, &found);
    if (status != 0) {
        *failure = gai_strerror(status);
        return -1;
    }
    size_t count = 1;
    for (const struct addrinfo *other = found->ai_next; other; other = other->ai_next)
        count++;
    const struct addrinfo *chosen = found;
    for (size_t i = 0; i < attempt % count; i++)
        chosen = chosen->ai_next;
    int fd = dial(chosen->ai_addr, chosen->ai_addrlen, failure);
    freeaddrinfo(found);
    if (fd >= 0)
        evl_probe_when_idle(fd, PROBE_SECONDS);
    return fd;
}

const char *dial_failure(int fd)
{
    int error = 0;
    if (getsockopt(fd, SOL_SOCKET, SO_ERROR, &error, &(socklen_t){sizeof error}) != 0)
        error = errno;
    return error != 0 ? g_strerror(error) : nullptr;
}
