#include "write/lines.h"

#include "base/util.h"
#include "schema/schema.h"
#include "write/descriptor.h"

#include <inttypes.h>
#include <pthread.h>
#include <search.h>
#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

/* The event has no field for the unit that GHC prints here. */
static const char IPE_TEMPLATE[] = "IPE: table_name {name}, closure_desc {closure_type}, "
                                   "ty_desc {type}, label {label}, unit , module {module}, "
                                   "srcloc {srcloc}";

/*
 * {name} is a field of the event. A thread is followed by its label, unless it is written {#name}.
 * The line of an event that is posted on a cap starts with "cap N: ".
 */
static const char *const TEMPLATES[EVL_ID_COUNT] = {
    [EVL_CREATE_THREAD] = "created thread {thread}",
    [EVL_RUN_THREAD] = "running thread {thread} (ThreadRunGHC)",
    [EVL_STOP_THREAD] = "thread {thread} stopped ({status})",
    [EVL_THREAD_RUNNABLE] = "thread {thread} appended to run queue",
    [EVL_MIGRATE_THREAD] = "thread {thread} migrating to cap {new_cap}",
    [EVL_THREAD_WAKEUP] = "waking up thread {thread} on cap {other_cap}",
    [EVL_THREAD_LABEL] = "thread {#thread} has label {text}",
    [EVL_GC_START] = "starting GC",
    [EVL_GC_END] = "finished GC",
    [EVL_REQUEST_SEQ_GC] = "requesting sequential GC",
    [EVL_REQUEST_PAR_GC] = "requesting parallel GC",
    [EVL_GC_IDLE] = "GC idle",
    [EVL_GC_WORK] = "GC working",
    [EVL_GC_DONE] = "GC done",
    [EVL_GC_GLOBAL_SYNC] = "all caps stopped for GC",
    [EVL_MEM_RETURN] =
        "Memory Return (Current: {current}) (Needed: {needed}) (Returned: {returned})",
    [EVL_CAP_CREATE] = "cap {cap}: initialised",
    [EVL_CAP_DELETE] = "cap {cap}: shutting down",
    [EVL_CAP_DISABLE] = "cap {cap}: disabling capability",
    [EVL_CAP_ENABLE] = "cap {cap}: enabling capability",
    [EVL_CAPSET_CREATE] = "created capset {capset} of type {type}",
    [EVL_CAPSET_DELETE] = "deleted capset {capset}",
    [EVL_CAPSET_ASSIGN_CAP] = "assigned cap {cap} to capset {capset}",
    [EVL_CAPSET_REMOVE_CAP] = "removed cap {cap} from capset {capset}",
    [EVL_CREATE_SPARK_THREAD] = "creating spark thread {#thread}",
    [EVL_SPARK_CREATE] = "added spark to pool",
    [EVL_SPARK_DUD] = "discarded dud spark",
    [EVL_SPARK_OVERFLOW] = "discarded overflowed spark",
    [EVL_SPARK_RUN] = "running a spark",
    [EVL_SPARK_STEAL] = "stealing a spark from cap {victim}",
    [EVL_SPARK_FIZZLE] = "fizzled spark removed from pool",
    [EVL_SPARK_GC] = "GCd spark removed from pool",
    [EVL_LOG_MSG] = "{text}",
    [EVL_USER_MSG] = "{text}",
    [EVL_USER_MARKER] = "User marker: {text}",
    [EVL_IPE] = IPE_TEMPLATE,
};

static const char *const STOP_REASONS[] = {
    [EVL_STOP_HEAP_OVERFLOW] = "heap overflow",
    [EVL_STOP_STACK_OVERFLOW] = "stack overflow, size",
    [EVL_STOP_YIELDING] = "yielding",
    [EVL_STOP_BLOCKED] = "blocked",
    [EVL_STOP_FINISHED] = "finished",
    [EVL_STOP_FOREIGN_CALL] = "suspended while making a foreign call",
    [EVL_STOP_MVAR] = "blocked on an MVar",
    [EVL_STOP_BLACK_HOLE] = "blocked on black hole owned by thread",
    [EVL_STOP_READ] = "blocked on a read operation",
    [EVL_STOP_WRITE] = "blocked on a write operation",
    [EVL_STOP_DELAY] = "blocked on a delay operation",
    [EVL_STOP_STM] = "blocked on STM",
    [EVL_STOP_DO_PROC] = "blocked on asyncDoProc",
    [EVL_STOP_C_CALL] = "blocked on a foreign call",
    [EVL_STOP_C_CALL_INTERRUPTIBLE] = "blocked on a foreign call (interruptible)",
    [EVL_STOP_THROW_TO] = "blocked on throwTo",
    [EVL_STOP_MIGRATING] = "migrating",
    [EVL_STOP_MVAR_READ] = "blocked on an atomic MVar read",
};

struct label {
    uint64_t thread;
    size_t size;
    uint8_t text[];
};

static atomic_bool is_started;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

/* Guarded by `lock`. */
static bool has_times;
static void *labels; /* a tree of those of the live threads */

static int compare_labels(const void *a, const void *b)
{
    return compare_u64(((const struct label *)a)->thread, ((const struct label *)b)->thread);
}

static struct label *find_label(uint64_t thread)
{
    struct label **node = tfind(&(struct label){.thread = thread}, &labels, compare_labels);
    return node ? *node : nullptr;
}

static void forget_label(uint64_t thread)
{
    struct label *label = find_label(thread);
    if (label)
        tdelete(label, &labels, compare_labels);
    free(label);
}

/* Without memory, the thread just goes without its label. */
static void set_label(uint64_t thread, struct evl_bytes text)
{
    forget_label(thread);
    struct label *label = malloc(sizeof *label + text.size);
    if (!label)
        return;
    *label = (struct label){thread, text.size};
    evl_put_TEXT(label->text, text);
    if (!tsearch(label, &labels, compare_labels))
        free(label);
}

static void follow_labels(enum evl_id id, const struct evl_value *values)
{
    if (id == EVL_THREAD_LABEL)
        set_label(values[0].number, values[1].bytes);
    if (id == EVL_STOP_THREAD && values[1].number == EVL_STOP_FINISHED)
        forget_label(values[0].number);
}

static void print_text(FILE *line, struct evl_bytes text)
{
    if (text.size > 0)
        fwrite(text.data, 1, text.size, line);
}

static void print_label(FILE *line, uint64_t thread)
{
    const struct label *label = find_label(thread);
    fputs("[\"", line);
    if (label)
        print_text(line, evl_data(label->text, label->size));
    fputs("\"]", line);
}

static void print_stop_reason(FILE *line, uint64_t status, uint64_t info)
{
    if (status < COUNT_OF(STOP_REASONS) && STOP_REASONS[status])
        fputs(STOP_REASONS[status], line);
    else
        fprintf(line, "status %" PRIu64, status);
    if (status == EVL_STOP_STACK_OVERFLOW || status == EVL_STOP_BLACK_HOLE)
        fprintf(line, " %" PRIu64, info);
}

static void print_field(FILE *line, struct evl_bytes name, const struct evl_schema *schema,
                        const struct evl_value *values)
{
    bool is_bare = name.data[0] == '#';
    int index = evl_schema_field_index(schema, bytes_after(name, is_bare));
    enum evl_field_type type = schema->fields[index].type;
    if (evl_field_is_bytes(type))
        print_text(line, values[index].bytes);
    else if (type == EVL_FIELD_STATUS)
        print_stop_reason(line, values[index].number, values[index + 1].number);
    else
        fprintf(line, "%" PRIu64, values[index].number);
    if (type == EVL_FIELD_THREAD && !is_bare)
        print_label(line, values[index].number);
}

static void print_line(FILE *line, uint16_t cap, const struct evl_schema *schema,
                       const struct evl_value *values)
{
    fprintf(line, "%12" PRIxPTR ": ", (uintptr_t)pthread_self());
    if (has_times)
        fprintf(line, "%9" PRIu64 ": ", evl_trace_now());
    if (cap != EVL_NO_CAP)
        fprintf(line, "cap %u: ", cap);
    for (const char *at = TEMPLATES[schema->id]; *at; at++) {
        if (*at == '{') {
            size_t name_size = strcspn(++at, "}");
            print_field(line, evl_data(at, name_size), schema, values);
            at += name_size;
        } else {
            fputc(*at, line);
        }
    }
    fputc('\n', line);
}

/* One write for a line keeps it in one piece among the host's own output. */
static void write_line(uint16_t cap, const struct evl_schema *schema,
                       const struct evl_value *values)
{
    char *text = nullptr;
    size_t size = 0;
    FILE *line = open_memstream(&text, &size);
    if (!line)
        return;
    print_line(line, cap, schema, values);
    if (fclose(line) == 0 && text)
        evl_write_quietly(STDERR_FILENO, evl_data(text, size));
    free(text);
}

void evl_lines_print(uint16_t cap, const struct evl_schema *schema, const struct evl_value *values)
{
    if (!is_started || !TEMPLATES[schema->id])
        return;
    pthread_mutex_lock(&lock);
    if (is_started) {
        write_line(cap, schema, values);
        follow_labels(schema->id, values);
    }
    pthread_mutex_unlock(&lock);
}

void evl_lines_start(bool with_times)
{
    pthread_mutex_lock(&lock);
    has_times = with_times;
    is_started = true;
    pthread_mutex_unlock(&lock);
}

void evl_lines_stop(void)
{
    pthread_mutex_lock(&lock);
    is_started = false;
    tdestroy(labels, free);
    labels = nullptr;
    pthread_mutex_unlock(&lock);
}

void evl_lines_before_fork(void)
{
    pthread_mutex_lock(&lock);
}

void evl_lines_after_fork(void)
{
    pthread_mutex_unlock(&lock);
}
