#include "write/identity.h"

#include <stdlib.h>
#include <time.h>
#include <unistd.h>

static constexpr size_t ROOM_FOR_STRINGS = EVL_MAX_PAYLOAD_SIZE - sizeof(EVL_TYPE_CAPSET);

/* As many of the first strings as fit an event, each with its NUL. */
static bool join_strings(struct evl_bytes *joined, char *const *strings)
{
    if (!strings)
        return true;
    size_t count = 0;
    size_t size = 0;
    for (; strings[count] && size + strlen(strings[count]) < ROOM_FOR_STRINGS; count++)
        size += strlen(strings[count]) + 1;
    uint8_t *at = malloc(size + 1);
    if (!at)
        return false;
    *joined = evl_data(at, size);
    for (size_t i = 0; i < count; i++)
        at = evl_put_CSTR(at, evl_text(strings[i]));
    return true;
}

static bool copy_string(struct evl_bytes *copy, const char *string)
{
    if (!string)
        return true;
    *copy = evl_text(strdup(string));
    return copy->data != nullptr;
}

bool evl_identity_copy(struct evl_identity *identity, const struct evl_process *process)
{
    *identity = (struct evl_identity){};
    if (copy_string(&identity->runtime, process->runtime) &&
        join_strings(&identity->arguments, process->arguments) &&
        join_strings(&identity->environment, process->environment))
        return true;
    evl_identity_free(identity);
    return false;
}

void evl_identity_free(struct evl_identity *identity)
{
    free((void *)identity->runtime.data);
    free((void *)identity->arguments.data);
    free((void *)identity->environment.data);
    *identity = (struct evl_identity){};
}

void evl_identity_post(const struct evl_identity *identity)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    evl_post_wall_clock_time(EVL_CLOCK_CAPSET, (uint64_t)now.tv_sec, (uint32_t)now.tv_nsec);
    evl_post_osprocess_pid(EVL_PROCESS_CAPSET, (uint32_t)getpid());
    evl_post_osprocess_ppid(EVL_PROCESS_CAPSET, (uint32_t)getppid());
    if (identity->runtime.data)
        evl_post_rts_identifier(EVL_PROCESS_CAPSET, identity->runtime);
    if (identity->arguments.data)
        evl_post_program_args(EVL_PROCESS_CAPSET, identity->arguments);
    if (identity->environment.data)
        evl_post_program_env(EVL_PROCESS_CAPSET, identity->environment);
}
