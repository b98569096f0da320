#include "write/probes.h"

#include <stdlib.h>

/* NOLINTNEXTLINE(bugprone-reserved-identifier): <sys/sdt.h> asks for it by this name */
#define _SDT_HAS_SEMAPHORES 1
#define SDT_USE_VARIADIC
#include <sys/sdt.h>

/* That of every probe: a debugger or a tracer adds one for each probe that it attaches to. */
[[gnu::section(".probes")]] static uint16_t semaphore;
const uint16_t *const evl_probe_semaphore = &semaphore;

/* The event's fields by position, at the widths that the probes give them. */
#define U16(index) ((uint16_t)values[index].number)
#define U32(index) ((uint32_t)values[index].number)
#define U64(index) (values[index].number)

/* clang-format off */

/* X(event, probe, arguments...). `text` is the event's text as a C string. */
#define PROBES(X)                                                                                  \
    X(CREATE_THREAD,       create__thread,        cap, U32(0))                                     \
    X(RUN_THREAD,          run__thread,           cap, U32(0))                                     \
    X(STOP_THREAD,         stop__thread,          cap, U32(0), U16(1), U32(2))                     \
    X(THREAD_RUNNABLE,     thread__runnable,      cap, U32(0))                                     \
    X(MIGRATE_THREAD,      migrate__thread,       cap, U32(0), U16(1))                             \
    X(THREAD_WAKEUP,       thread_wakeup,         cap, U32(0), U16(1))                             \
    X(CREATE_SPARK_THREAD, create__spark__thread, cap, U32(0))                                     \
    X(THREAD_LABEL,        thread__label,         cap, U32(0), text)                               \
    X(GC_START,            gc__start,             cap)                                             \
    X(GC_END,              gc__end,               cap)                                             \
    X(REQUEST_SEQ_GC,      request__seq__gc,      cap)                                             \
    X(REQUEST_PAR_GC,      request__par__gc,      cap)                                             \
    X(GC_IDLE,             gc__idle,              cap)                                             \
    X(GC_WORK,             gc__work,              cap)                                             \
    X(GC_DONE,             gc__done,              cap)                                             \
    X(GC_GLOBAL_SYNC,      gc__global__sync,      cap)                                             \
    /* The probe has par_balanced before par_total, unlike the event. */                           \
    X(GC_STATS_GHC,        gc__stats,             U32(0), U64(1), U64(2), U64(3), U64(4), U64(5),  \
                                                  U64(6), U64(8), U64(7))                          \
    X(HEAP_INFO_GHC,       heap__info,            U32(0), U64(1), U64(2), U64(3), U64(4), U64(5))  \
    X(HEAP_ALLOCATED,      heap__allocated,       cap, U32(0), U64(1))                             \
    X(HEAP_SIZE,           heap__size,            U32(0), U64(1))                                  \
    X(HEAP_LIVE,           heap__live,            U32(0), U64(1))                                  \
    X(BLOCKS_SIZE,         blocks__size,          U32(0), U64(1))                                  \
    X(MEM_RETURN,          mem__return,           U64(1), U64(2), U64(3))                          \
    X(CAP_CREATE,          cap__create,           U16(0))                                          \
    X(CAP_DELETE,          cap__delete,           U16(0))                                          \
    X(CAP_DISABLE,         cap__disable,          U16(0))                                          \
    X(CAP_ENABLE,          cap__enable,           U16(0))                                          \
    X(CAPSET_CREATE,       capset__create,        U32(0), U16(1))                                  \
    X(CAPSET_DELETE,       capset__delete,        U32(0))                                          \
    X(CAPSET_ASSIGN_CAP,   capset__assign__cap,   U32(0), U16(1))                                  \
    X(CAPSET_REMOVE_CAP,   capset__remove__cap,   U32(0), U16(1))                                  \
    X(SPARK_COUNTERS,      spark__counters,       cap, U64(0), U64(1), U64(2), U64(3), U64(4),     \
                                                  U64(5), U64(6))                                  \
    X(SPARK_CREATE,        spark__create,         cap)                                             \
    X(SPARK_DUD,           spark__dud,            cap)                                             \
    X(SPARK_OVERFLOW,      spark__overflow,       cap)                                             \
    X(SPARK_RUN,           spark__run,            cap)                                             \
    X(SPARK_STEAL,         spark__steal,          cap, U16(0))                                     \
    X(SPARK_FIZZLE,        spark__fizzle,         cap)                                             \
    X(SPARK_GC,            spark__gc,             cap)                                             \
    X(TASK_CREATE,         task__create,          U64(0), U16(1), U64(2))                          \
    X(TASK_MIGRATE,        task__migrate,         U64(0), U16(1), U16(2))                          \
    X(TASK_DELETE,         task__delete,          U64(0))                                          \
    X(USER_MSG,            user__msg,             cap, text)                                       \
    X(USER_MARKER,         user__marker,          cap, text)

/* clang-format on */

/* <sys/sdt.h> looks for each probe's semaphore under a name of this form. */
#define NAME_SEMAPHORE(EVENT, probe, ...)                                                          \
    [[gnu::alias("semaphore"), gnu::used]] static uint16_t HaskellEvent_##probe##_semaphore;
PROBES(NAME_SEMAPHORE)

/* A copy to free(), or null if the event has no text. */
static char *text_of(enum evl_id id, const struct evl_value *values)
{
    const struct evl_schema *schema = evl_schema_of(id);
    for (size_t i = 0; i < schema->field_count; i++) {
        if (schema->fields[i].type != EVL_FIELD_TEXT)
            continue;
        struct evl_bytes text = values[i].bytes;
        return strndup(text.size > 0 ? (const char *)text.data : "", text.size);
    }
    return nullptr;
}

void evl_fire_probe(uint16_t cap, enum evl_id id, const struct evl_value *values)
{
    char *text = text_of(id, values);
#define FIRE(EVENT, probe, ...)                                                                    \
    case EVL_##EVENT:                                                                              \
        STAP_PROBEV(HaskellEvent, probe, __VA_ARGS__);                                             \
        break;
    /* A tracer reads the text through a pointer, which the compiler cannot see. */
    __asm__ volatile("" : : "r"(text) : "memory");
    switch (id) {
        PROBES(FIRE)
    default:
        break;
    }
    free(text);
}
