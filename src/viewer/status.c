#include "viewer/status.h"

#include "log/gaps.h"
#include "log/problems.h"
#include "render/report_print.h"
#include "support/text.h"
#include "viewer/event_list.h"
#include "viewer/windows.h"

#include <inttypes.h>

static const char *const PHASES[] = {
    [PHASE_READING] = "reading",
    [PHASE_INDEXING] = "indexing",
    [PHASE_READY] = "ready",
    [PHASE_FOLLOWING] = "following",
};

static void put_strings(struct output *out, const char *key, const GPtrArray *strings)
{
    put_format(out, ",\"%s\":[", key);
    for (guint i = 0; i < strings->len; i++) {
        put_string(out, i > 0 ? "," : "");
        put_json_string(out, bytes_of(strings->pdata[i]));
    }
    put_char(out, ']');
}

static void put_warnings(struct output *out, const struct status *status)
{
    const struct log *log = status->trace ? status->trace->log : nullptr;
    /* The conversion of a .hp file has told of its problems in terms of lines. */
    bool tells_problems = log && !log->is_from_hp_file;
    g_autoptr(GPtrArray) warnings =
        describe_problems(tells_problems ? &log->scanner.health : &(struct evl_health){});
    if (log && (log_gaps(log) & GAP_MIXED_RUNS))
        g_ptr_array_add(warnings, g_strdup(MIXED_RUNS_WARNING));
    if (status->notice)
        g_ptr_array_insert(warnings, 0, g_strdup(status->notice));
    put_strings(out, "warnings", warnings);
}

static void put_trace(struct output *out, struct trace *trace)
{
    g_rw_lock_reader_lock(&trace->lock);
    uint64_t indexed_ns =
        trace->is_built ? trace->span.to_ns : trace->segments.items[trace->done_segments].from_ns;
    put_format(out,
               ",\"from\":%" PRIu64 ",\"to\":%" PRIu64 ",\"indexedTo\":%" PRIu64
               ",\"events\":%" PRIu64 ",\"bytes\":%" PRIu64,
               trace->span.from_ns, trace->span.to_ns, range_clamp(trace->span, indexed_ns),
               trace->log->scanner.health.events, trace->log->scanner.health.bytes);
    g_autoptr(GArray) ids = shown_tracks(trace);
    g_rw_lock_reader_unlock(&trace->lock);

    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < ids->len; i++)
        g_ptr_array_add(names, track_id_text(g_array_index(ids, struct track_id, i)));
    put_strings(out, "tracks", names);
    const struct evl_id_set *recorded = &trace->log->index.ids;
    put_string(out, ",\"hasThreads\":");
    put_json_cell(out, flag_cell(evl_id_set_has(recorded, EVL_RUN_THREAD)));
    put_string(out, ",\"hasHeapProfile\":");
    put_json_cell(out, flag_cell(evl_id_set_has_class(recorded, EVL_CLASS_HEAP_PROFILE)));
}

void put_status(struct output *out, const struct status *status)
{
    put_string(out, "\"name\":");
    put_json_string(out, bytes_of(status->name));
    put_format(out, ",\"phase\":\"%s\",\"shareRead\":%.4f,\"generation\":%" PRIu64,
               PHASES[status->phase], status->share_read, status->generation);
    put_warnings(out, status);
    if (status->trace)
        put_trace(out, status->trace);
}
