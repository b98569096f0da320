#include "base/platform.h"

#include <fcntl.h>
#include <malloc.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <signal.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

int evl_open_socket(int family, bool is_blocking)
{
    return socket(family, SOCK_STREAM | SOCK_CLOEXEC | (is_blocking ? 0 : SOCK_NONBLOCK), 0);
}

void evl_probe_when_idle(int socket, int seconds)
{
    setsockopt(socket, SOL_SOCKET, SO_KEEPALIVE, &(int){1}, sizeof(int));
    setsockopt(socket, IPPROTO_TCP, TCP_KEEPIDLE, &seconds, sizeof seconds);
    setsockopt(socket, IPPROTO_TCP, TCP_KEEPINTVL, &seconds, sizeof seconds);
}

void evl_widen_pipe(int fd, int size)
{
    fcntl(fd, F_SETPIPE_SZ, size);
}

void evl_prefer_huge_pages(void *block, size_t size)
{
    size_t into_page = (uintptr_t)block % (size_t)getpagesize();
    madvise((char *)block - into_page, into_page + size, MADV_HUGEPAGE);
}

void evl_discard_signal(int signal_number)
{
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, signal_number);
    sigtimedwait(&only, nullptr, &(struct timespec){});
}

int evl_wait_until(pthread_cond_t *condition, pthread_mutex_t *lock, struct timespec due)
{
    return pthread_cond_clockwait(condition, lock, CLOCK_MONOTONIC, &due);
}

int evl_compare_with_numbers(const char *a, const char *b)
{
    return strverscmp(a, b);
}

void evl_keep_freed_memory(void)
{
    constexpr int largest_kept_block = 8 << 20;
    constexpr int most_kept = 32 << 20;
    mallopt(M_MMAP_THRESHOLD, largest_kept_block);
    mallopt(M_TRIM_THRESHOLD, most_kept);
}
