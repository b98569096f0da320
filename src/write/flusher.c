#include "write/flusher.h"

#include "base/platform.h"
#include "base/util.h"
#include "write/buffers.h"
#include "write/clock.h"
#include "write/failure.h"

#include <pthread.h>
#include <signal.h>

static struct flusher {
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t told_to_stop;
    uint64_t interval_ns;
    bool must_stop;
} flusher;

static bool is_running;

/* False if it was told to stop. */
static bool sleep_for_interval(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    uint64_t due_ns = add_capped(evl_timespec_ns(now), flusher.interval_ns);
    struct timespec due = {(time_t)(due_ns / NS_PER_S), (long)(due_ns % NS_PER_S)};

    pthread_mutex_lock(&flusher.lock);
    int error = 0;
    while (!flusher.must_stop && error == 0)
        error = evl_wait_until(&flusher.told_to_stop, &flusher.lock, due);
    bool goes_on = !flusher.must_stop;
    pthread_mutex_unlock(&flusher.lock);
    return goes_on;
}

static void *flush_periodically(void *)
{
    while (sleep_for_interval())
        evl_buffers_flush();
    return nullptr;
}

enum evl_status evl_flusher_start(uint64_t interval_ns)
{
    flusher = (struct flusher){
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .told_to_stop = PTHREAD_COND_INITIALIZER,
        .interval_ns = interval_ns,
    };
    /* The new thread inherits this mask, and so never takes a signal that is meant for the host. */
    sigset_t all, host_mask;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &host_mask);
    int error = pthread_create(&flusher.thread, nullptr, flush_periodically, nullptr);
    pthread_sigmask(SIG_SETMASK, &host_mask, nullptr);
    if (error != 0)
        return evl_fail(evl_new_error(), EVL_ERROR_IO, "cannot start the thread that flushes: %s",
                        strerror(error));
    is_running = true;
    return EVL_OK;
}

void evl_flusher_stop(void)
{
    if (!is_running)
        return;
    pthread_mutex_lock(&flusher.lock);
    flusher.must_stop = true;
    pthread_cond_signal(&flusher.told_to_stop);
    pthread_mutex_unlock(&flusher.lock);
    pthread_join(flusher.thread, nullptr);
    is_running = false;
}

void evl_flusher_forget(void)
{
    is_running = false;
}
