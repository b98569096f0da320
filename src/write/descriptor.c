#include "write/descriptor.h"

#include "base/platform.h"

#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <unistd.h>

static size_t write_patiently(int fd, struct evl_bytes bytes)
{
    size_t done = 0;
    while (done < bytes.size) {
        ssize_t written = write(fd, bytes.data + done, bytes.size - done);
        if (written >= 0)
            done += (size_t)written;
        else if (errno == EAGAIN)
            poll(&(struct pollfd){.fd = fd, .events = POLLOUT}, 1, -1);
        else if (errno != EINTR)
            break;
    }
    return done;
}

/* Take away a signal that our own write raised, unless the host had one pending already. */
static void discard_signal(int signal_number, const sigset_t *pending_before)
{
    if (!sigismember(pending_before, signal_number))
        evl_discard_signal(signal_number);
}

size_t evl_write_quietly(int fd, struct evl_bytes bytes)
{
    sigset_t blocked, host_mask, pending;
    sigemptyset(&blocked);
    sigaddset(&blocked, SIGPIPE);
    sigaddset(&blocked, SIGXFSZ);
    pthread_sigmask(SIG_BLOCK, &blocked, &host_mask);
    sigpending(&pending);

    size_t done = write_patiently(fd, bytes);
    int write_errno = errno;
    if (done < bytes.size && (write_errno == EPIPE || write_errno == EFBIG))
        discard_signal(write_errno == EPIPE ? SIGPIPE : SIGXFSZ, &pending);

    pthread_sigmask(SIG_SETMASK, &host_mask, nullptr);
    errno = write_errno;
    return done;
}

bool evl_take_back(int fd, size_t size)
{
    off_t start = lseek(fd, -(off_t)size, SEEK_CUR);
    return start >= 0 && ftruncate(fd, start) == 0;
}
