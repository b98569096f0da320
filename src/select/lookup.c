#include "select/lookup.h"

#include "analysis/thread_names.h"
#include "support/units.h"

uint64_t find_marker(struct log *log, const char *text, uint64_t from_ns)
{
    struct evl_bytes wanted = bytes_of(text);
    bool is_found = false;
    uint64_t time_ns = 0;
    struct pass pass = pass_begin_with(log, EVL_USER_MARKER);
    for (const struct evl_event *event; (event = pass_next(&pass));) {
        struct evl_bytes marker = evl_decode_user_marker(event).text;
        if (event->time_ns < from_ns || !bytes_start_with(marker, wanted))
            continue;
        if (!is_found || marker.size == wanted.size)
            time_ns = event->time_ns;
        is_found = true;
        if (marker.size == wanted.size)
            break;
    }
    pass_end(&pass);
    if (!is_found)
        fail("%s has no marker that starts with \"%s\"%s\n"
             "List its markers with: evlog show --no-header --type user_marker FILE",
             log->name, text, from_ns > 0 ? " after --from" : "");
    return time_ns;
}

static void add_labelled(struct log *log, const char *label, GHashTable *threads)
{
    struct evl_bytes wanted = bytes_of(label);
    bool is_group = strchr(label, '#') != nullptr;
    bool is_found = false;
    struct output scratch = output_to_memory();
    struct pass pass = pass_begin_with(log, EVL_THREAD_LABEL);
    for (const struct evl_event *event; (event = pass_next(&pass));) {
        struct evl_thread_label labelling = evl_decode_thread_label(event);
        if (bytes_equal(labelling.text, wanted) ||
            (is_group && bytes_equal(fold_numbers(labelling.text, &scratch), wanted))) {
            g_hash_table_add(threads, id_key(labelling.thread));
            is_found = true;
        }
    }
    pass_end(&pass);
    output_close(&scratch);
    if (!is_found)
        fail("%s has no thread labelled \"%s\"\n"
             "List its labels with: evlog show --no-header --type thread_label FILE",
             log->name, label);
}

GHashTable *find_threads(struct log *log, const char *const *names)
{
    GHashTable *threads = id_table_new(nullptr);
    for (; *names; names++) {
        uint64_t id;
        if (parse_count(*names, &id))
            g_hash_table_add(threads, id_key(id));
        else
            add_labelled(log, *names, threads);
    }
    return threads;
}
