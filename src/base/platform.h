/*
 * The calls that Linux and glibc have, and some other Unix lacks. A port starts here. The only
 * other such thing is <sys/sdt.h>, for the writer's probes.
 */
#pragma once

#include <pthread.h>
#include <time.h>

/* A stream socket that a child process does not inherit; or -1, with errno set. */
[[nodiscard]] int evl_open_socket(int family, bool is_blocking);

/* These are hints, and may do nothing. */
void evl_probe_when_idle(int socket, int seconds);
void evl_widen_pipe(int fd, int size);
void evl_prefer_huge_pages(void *block, size_t size);

/* Take a blocked signal away, if it is pending. */
void evl_discard_signal(int signal_number);

/* As pthread_cond_timedwait(), but `due` is on CLOCK_MONOTONIC. */
int evl_wait_until(pthread_cond_t *condition, pthread_mutex_t *lock, struct timespec due);

/* As strcmp(), but numbers go by their values, so that "9" comes before "10". */
int evl_compare_with_numbers(const char *a, const char *b);

/*
 * Let malloc() keep some of what is freed, for a server that needs as much again for each request.
 */
void evl_keep_freed_memory(void);
