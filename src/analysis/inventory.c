#include "analysis/inventory.h"

#include "model/wall_clock.h"
#include "support/limits.h"
#include "support/output.h"
#include "support/units.h"

#include <inttypes.h>

enum { WIRE_IDS = UINT16_MAX + 1 };

struct type_tally {
    const struct evl_type *type;
    uint64_t events, payload_bytes;
    bool is_routine; /* its events need only be counted */
};

struct capset {
    uint32_t id;
    uint16_t type;
    GHashTable *caps;
};

struct inventory {
    bool keeps_environment;
    uint64_t earliest_ns, latest_ns;
    size_t wire_id_limit;
    GHashTable *caps;
    GTree *capsets;

    /* Of the first process. */
    struct evl_bytes runtime, arguments, environment;
    bool has_environment;
    struct cell pid, parent_pid;
    GDateTime *start_time;

    struct type_tally tallies[WIRE_IDS];
};

static int compare_keys(const void *a, const void *b, void *)
{
    return compare_u64(id_of_key(a), id_of_key(b));
}

static void capset_free(void *capset)
{
    g_hash_table_unref(((struct capset *)capset)->caps);
    g_free(capset);
}

struct inventory *inventory_new(bool keeps_environment)
{
    struct inventory *inventory = g_new0(struct inventory, 1);
    inventory->keeps_environment = keeps_environment;
    inventory->earliest_ns = UINT64_MAX;
    inventory->caps = id_table_new(nullptr);
    inventory->capsets = g_tree_new_full(compare_keys, nullptr, nullptr, capset_free);
    inventory->pid.is_missing = inventory->parent_pid.is_missing = true;
    return inventory;
}

void inventory_free(struct inventory *inventory)
{
    g_hash_table_unref(inventory->caps);
    g_tree_unref(inventory->capsets);
    bytes_free(inventory->runtime);
    bytes_free(inventory->arguments);
    bytes_free(inventory->environment);
    if (inventory->start_time)
        g_date_time_unref(inventory->start_time);
    g_free(inventory);
}

static struct capset *capset_named(struct inventory *inventory, uint32_t id)
{
    struct capset *capset = g_tree_lookup(inventory->capsets, id_key(id));
    if (!capset) {
        /* A process has two: itself, and its clock. */
        check_limit(LIMIT_PROCESSES, ((uint64_t)g_tree_nnodes(inventory->capsets) / 2) + 1);
        capset = g_new0(struct capset, 1);
        capset->id = id;
        capset->caps = id_table_new(nullptr);
        g_tree_insert(inventory->capsets, id_key(id), capset);
    }
    return capset;
}

static void keep_first_text(struct evl_bytes *kept, struct evl_bytes text)
{
    if (!kept->data && text.data)
        *kept = bytes_copy(text);
}

static void keep_first_id(struct cell *kept, struct cell id)
{
    if (kept->is_missing)
        *kept = id;
}

/* The wall-clock time at which the log's own clock read 0. Null if it is not a sensible date. */
static GDateTime *start_time_of(const struct evl_event *event)
{
    wide_ns epoch_ns = epoch_of(event);
    if (!is_sensible_date(epoch_ns))
        return nullptr;
    g_autoptr(GDateTime) origin = g_date_time_new_from_unix_utc(0);
    return g_date_time_add(origin, (GTimeSpan)(epoch_ns / NS_PER_US));
}

static void note_identity(struct inventory *inventory, const struct evl_event *event)
{
    switch (event->id) {
    case EVL_CAP_CREATE:
        g_hash_table_add(inventory->caps, id_key(evl_decode_cap_create(event).cap));
        break;
    case EVL_CAPSET_CREATE: {
        struct evl_capset_create create = evl_decode_capset_create(event);
        capset_named(inventory, create.capset)->type = create.type;
        break;
    }
    case EVL_CAPSET_ASSIGN_CAP: {
        struct evl_capset_assign_cap assignment = evl_decode_capset_assign_cap(event);
        g_hash_table_add(capset_named(inventory, assignment.capset)->caps, id_key(assignment.cap));
        g_hash_table_add(inventory->caps, id_key(assignment.cap));
        break;
    }
    case EVL_RTS_IDENTIFIER:
        keep_first_text(&inventory->runtime, evl_decode_rts_identifier(event).text);
        break;
    case EVL_PROGRAM_ARGS:
        keep_first_text(&inventory->arguments, evl_decode_program_args(event).strings);
        break;
    case EVL_PROGRAM_ENV:
        inventory->has_environment = true;
        if (inventory->keeps_environment)
            keep_first_text(&inventory->environment, evl_decode_program_env(event).strings);
        break;
    case EVL_OSPROCESS_PID: {
        struct evl_osprocess_pid process = evl_decode_osprocess_pid(event);
        keep_first_id(&inventory->pid, id_cell(process.pid));
        if (process.has_ppid)
            keep_first_id(&inventory->parent_pid, id_cell(process.ppid));
        break;
    }
    case EVL_OSPROCESS_PPID:
        keep_first_id(&inventory->parent_pid, id_cell(evl_decode_osprocess_ppid(event).ppid));
        break;
    case EVL_WALL_CLOCK_TIME:
        if (!inventory->start_time)
            inventory->start_time = start_time_of(event);
        break;
    default:
        break;
    }
}

[[gnu::noinline]] static void look_closer(struct inventory *inventory, struct type_tally *tally,
                                          const struct evl_event *event)
{
    const struct evl_schema *schema = evl_schema_of(event->type->id);
    tally->type = event->type;
    tally->is_routine = !schema || (schema->event_class != EVL_CLASS_PROCESS &&
                                    schema->event_class != EVL_CLASS_CAPS);
    inventory->wire_id_limit = max_u64(inventory->wire_id_limit, event->type->wire_id + 1U);
    note_time(event->time_ns);
    note_identity(inventory, event);
}

void inventory_feed(struct inventory *inventory, const struct evl_event *events, size_t count)
{
    uint64_t earliest_ns = inventory->earliest_ns;
    uint64_t latest_ns = inventory->latest_ns;
    for (const struct evl_event *event = events; event < events + count; event++) {
        struct type_tally *tally = &inventory->tallies[event->type->wire_id];
        tally->events++;
        tally->payload_bytes += event->size;
        earliest_ns = min_u64(earliest_ns, event->time_ns);
        latest_ns = max_u64(latest_ns, event->time_ns);
        if (UNLIKELY(!tally->is_routine))
            look_closer(inventory, tally, event);
    }
    inventory->earliest_ns = earliest_ns;
    inventory->latest_ns = latest_ns;
    if (events[0].cap != EVL_NO_CAP)
        g_hash_table_add(inventory->caps, id_key(events[0].cap));
}

static void add_cap(void *cap, void *, void *caps)
{
    g_hash_table_add(caps, cap);
}

static gboolean append_capset(void *, void *value, void *inventory)
{
    const struct capset *later = value;
    struct capset *capset = capset_named(inventory, later->id);
    if (later->type != 0)
        capset->type = later->type;
    g_hash_table_foreach(later->caps, add_cap, capset->caps);
    return false;
}

void inventory_append(struct inventory *inventory, const struct inventory *rest)
{
    for (size_t i = 0; i < rest->wire_id_limit; i++) {
        struct type_tally *tally = &inventory->tallies[i];
        if (!tally->type)
            tally->type = rest->tallies[i].type;
        tally->events += rest->tallies[i].events;
        tally->payload_bytes += rest->tallies[i].payload_bytes;
    }
    inventory->wire_id_limit = max_u64(inventory->wire_id_limit, rest->wire_id_limit);
    inventory->earliest_ns = min_u64(inventory->earliest_ns, rest->earliest_ns);
    inventory->latest_ns = max_u64(inventory->latest_ns, rest->latest_ns);
    g_hash_table_foreach(rest->caps, add_cap, inventory->caps);
    g_tree_foreach(rest->capsets, append_capset, inventory);

    keep_first_text(&inventory->runtime, rest->runtime);
    keep_first_text(&inventory->arguments, rest->arguments);
    keep_first_text(&inventory->environment, rest->environment);
    inventory->has_environment |= rest->has_environment;
    keep_first_id(&inventory->pid, rest->pid);
    keep_first_id(&inventory->parent_pid, rest->parent_pid);
    if (!inventory->start_time && rest->start_time)
        inventory->start_time = g_date_time_ref(rest->start_time);
}

static void report_process(const struct inventory *inventory, struct report *report)
{
    struct table *record = report_add_record(report, nullptr, "Program");
    struct evl_bytes arguments = inventory->arguments;
    struct evl_bytes program = {};
    evl_next_string(&arguments, &program);
    g_autofree char *start_time =
        inventory->start_time ? g_date_time_format_iso8601(inventory->start_time) : nullptr;
    bool has_events = inventory->earliest_ns <= inventory->latest_ns;
    guint caps = g_hash_table_size(inventory->caps);

    record_add(record, "program", "Name", text_cell(program));
    record_add(record, "arguments", "Arguments", strings_cell(arguments));
    record_add(record, "runtime", "Runtime", text_cell(inventory->runtime));
    record_add(record, "pid", "Process id", inventory->pid);
    record_add(record, "parent_pid", "Parent process id", inventory->parent_pid);
    record_add(record, "start_time", "Started", string_cell(start_time));
    record_add(record, "duration_ns", "Duration",
               known_if(has_events, duration_cell(inventory->latest_ns - inventory->earliest_ns)));
    record_add(record, "first_event_ns", "First event",
               known_if(has_events, moment_cell(inventory->earliest_ns)));
    record_add(record, "last_event_ns", "Last event",
               known_if(has_events, moment_cell(inventory->latest_ns)));
    record_add(record, "caps", "Caps", known_if(caps > 0, count_cell(caps)));
    if (inventory->keeps_environment)
        record_add(record, "environment", "Environment", strings_cell(inventory->environment));
    else if (inventory->has_environment)
        record->note = "The log holds the program's environment, which may have secrets. "
                       "--include-env shows it.";
}

static void report_file(const struct evl_health *health, const char *compression,
                        struct report *report)
{
    struct table *record = report_add_record(report, nullptr, "Log");
    record_add(record, "complete", "Complete", flag_cell(health->complete));
    record_add(record, "events", "Events", count_cell(health->events));
    record_add(record, "blocks", "Blocks", count_cell(health->blocks));
    record_add(record, "size_bytes", "Size", bytes_cell(health->bytes));
    record_add(record, "compression", compression ? "Compression" : nullptr,
               string_cell(compression));
    record_add(record, "streams", health->streams > 1 ? "Joined streams" : nullptr,
               count_cell(health->streams));
    record_add(record, "damaged_bytes", health->damaged_places > 0 ? "Damaged" : nullptr,
               bytes_cell(health->damaged_bytes));
}

/* Such as "0-3,8". */
static char *list_of_caps(GHashTable *caps)
{
    struct output out = output_to_memory();
    GList *sorted = g_list_sort_with_data(g_hash_table_get_keys(caps), compare_keys, nullptr);
    for (const GList *item = sorted; item; item = item->next) {
        uint64_t cap = id_of_key(item->data);
        bool follows = item->prev && id_of_key(item->prev->data) + 1 == cap;
        bool is_followed = item->next && id_of_key(item->next->data) == cap + 1;
        if (follows && is_followed)
            continue;
        if (item->prev)
            put_char(&out, follows ? '-' : ',');
        put_decimal(&out, cap);
    }
    g_list_free(sorted);
    return output_to_string(&out);
}

static gboolean report_capset(void *, void *value, void *table)
{
    static const char *const types[] = {
        [0] = "unknown",
        [EVL_CAPSET_CUSTOM] = "custom",
        [EVL_CAPSET_OS_PROCESS] = "process",
        [EVL_CAPSET_CLOCK_DOMAIN] = "clock domain",
    };
    const struct capset *capset = value;
    g_autofree char *caps = list_of_caps(capset->caps);
    ADD_CELLS(table, id_cell(capset->id),
              string_cell(types[capset->type < COUNT_OF(types) ? capset->type : 0]),
              string_cell(caps));
    return false;
}

static void report_classes(const struct inventory *inventory, struct report *report)
{
    uint64_t events[EVL_CLASS_COUNT] = {};
    for (size_t i = 0; i < inventory->wire_id_limit; i++) {
        const struct type_tally *tally = &inventory->tallies[i];
        if (tally->events > 0 && tally->type->id != EVL_UNKNOWN)
            events[evl_schema_of(tally->type->id)->event_class] += tally->events;
    }
    struct table *table = report_add_table(report, "classes", "Event classes");
    ADD_COLUMNS(table, {"class", "Class"}, {"recorded", "Recorded"}, {"events", "Events"},
                {"recorded_by", "Recorded by"});
    for (enum evl_class i = 0; i < EVL_CLASS_COUNT; i++) {
        const struct evl_class_info *info = evl_class_info(i);
        if (events[i] > 0 || info->recorded_by)
            ADD_CELLS(table, string_cell(info->name), flag_cell(events[i] > 0),
                      known_if(events[i] > 0, count_cell(events[i])),
                      string_cell(info->recorded_by));
    }
}

static uint64_t wire_bytes(const struct type_tally *tally)
{
    return tally->payload_bytes + (tally->events * evl_head_size(tally->type));
}

static int by_most_bytes(const void *a, const void *b)
{
    return compare_u64(wire_bytes(b), wire_bytes(a));
}

static void report_types(const struct inventory *inventory, uint64_t log_size,
                         struct report *report)
{
    g_autoptr(GArray) tallies = g_array_new(false, false, sizeof(struct type_tally));
    for (size_t i = 0; i < inventory->wire_id_limit; i++) {
        if (inventory->tallies[i].events > 0)
            g_array_append_val(tallies, inventory->tallies[i]);
    }
    g_array_sort(tallies, by_most_bytes);

    struct table *table = report_add_table(report, "types", "Event types");
    ADD_COLUMNS(table, {"id", "Id"}, {"type", "Type"}, {"description"}, {"events", "Events"},
                {"size_bytes", "Size"}, {.title = "Of the log"});
    for (guint i = 0; i < tallies->len; i++) {
        const struct type_tally *tally = &g_array_index(tallies, struct type_tally, i);
        const struct evl_schema *schema = evl_schema_of(tally->type->id);
        ADD_CELLS(table, id_cell(tally->type->wire_id),
                  string_cell(schema ? schema->name : "unknown"),
                  text_cell(tally->type->description), count_cell(tally->events),
                  bytes_cell(wire_bytes(tally)), share_cell(share_of(wire_bytes(tally), log_size)));
    }
}

void inventory_report(const struct inventory *inventory, const struct evl_health *health,
                      const char *compression, struct report *report)
{
    report_process(inventory, report);
    report_file(health, compression, report);
    struct table *capsets = report_add_table(report, "capsets", "Capsets");
    ADD_COLUMNS(capsets, {"capset", "Capset"}, {"type", "Type"}, {"caps", "Caps"});
    g_tree_foreach(inventory->capsets, report_capset, capsets);
    report_classes(inventory, report);
    report_types(inventory, health->bytes, report);
}
