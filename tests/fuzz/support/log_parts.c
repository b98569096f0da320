#include "log_parts.h"

#include "model/facts.h"
#include "write/encode.h"

static const struct evl_type *find_type(const struct log_parts *log, uint16_t wire_id)
{
    for (guint i = 0; i < log->types->len; i++) {
        const struct evl_type *type = &g_array_index(log->types, struct evl_type, i);
        if (type->wire_id == wire_id)
            return type;
    }
    return nullptr;
}

static void declare(struct log_parts *log, struct evl_type type)
{
    if (find_type(log, type.wire_id))
        return;
    type.description = bytes_in_chunk(log->bytes, type.description);
    type.extension = bytes_in_chunk(log->bytes, type.extension);
    g_array_append_val(log->types, type);
}

struct log_parts log_parts_of(struct evl_bytes bytes)
{
    struct log_parts log = {g_array_new(false, false, sizeof(struct evl_type)),
                            g_array_new(false, false, sizeof(struct part)),
                            g_string_chunk_new(4 * KIB)};
    declare(&log, evl_current_type(evl_schema_of(EVL_BLOCK_MARKER)));
    evl_reader *reader = evl_reader_open_memory(bytes.data, bytes.size, nullptr);
    for (struct evl_event event; evl_reader_next(reader, &event) == EVL_OK;) {
        struct part part = {
            event.time_ns, event.type->wire_id, event.cap,
            bytes_in_chunk(log.bytes, (struct evl_bytes){event.payload, event.size})};
        declare(&log, *event.type);
        g_array_append_val(log.parts, part);
    }
    /* Types that no event has still tell which runtime wrote it. */
    for (size_t i = 0; evl_reader_type(reader, i); i++)
        declare(&log, *evl_reader_type(reader, i));
    evl_reader_close(reader);
    return log;
}

void log_parts_free(struct log_parts *log)
{
    g_array_unref(log->types);
    g_array_unref(log->parts);
    g_string_chunk_free(log->bytes);
}

struct part new_part(struct log_parts *log, enum evl_id id, uint64_t time_ns, uint16_t cap,
                     const struct evl_value values[EVL_MAX_FIELDS])
{
    const struct evl_schema *schema = evl_schema_of(id);
    declare(log, evl_current_type(schema));
    size_t size = evl_fields_size(schema, values, schema->field_count);
    g_autofree uint8_t *payload = g_malloc(size + 1);
    evl_put_fields(payload, schema, values, schema->field_count);
    return (struct part){time_ns, id, cap,
                         bytes_in_chunk(log->bytes, (struct evl_bytes){payload, size})};
}

static void put_part(struct output *out, const struct evl_type *type, const struct part *part)
{
    bool is_variable = type->size == EVL_VARIABLE_SIZE;
    size_t size = is_variable ? min_u64(part->payload.size, UINT16_MAX) : type->size;
    uint8_t *at = (uint8_t *)output_room(out, evl_event_size(is_variable, size));
    at = evl_put_head(at, part->wire_id, part->time_ns, is_variable, size);
    memset(at, 0, size);
    memcpy(at, part->payload.data, min_u64(size, part->payload.size));
    out->at = (char *)at + size;
}

void put_log_parts(struct output *out, const struct log_parts *log, bool has_end)
{
    const struct evl_type *types = &g_array_index(log->types, struct evl_type, 0);
    uint8_t *header = (uint8_t *)output_room(out, evl_header_size(types, log->types->len));
    out->at = (char *)evl_put_header(header, types, log->types->len);

    const struct part *parts = (const void *)log->parts->data;
    for (guint first = 0, next = 0; first < log->parts->len; first = next) {
        size_t start = output_bytes(out).size;
        out->at = output_room(out, EVL_MARKER_SIZE) + EVL_MARKER_SIZE;
        struct range times = {UINT64_MAX, 0};
        for (; next < log->parts->len && parts[next].cap == parts[first].cap; next++) {
            put_part(out, find_type(log, parts[next].wire_id), &parts[next]);
            times.from_ns = min_u64(times.from_ns, parts[next].time_ns);
            times.to_ns = max_u64(times.to_ns, parts[next].time_ns);
        }
        uint32_t size = (uint32_t)(output_bytes(out).size - start);
        evl_put_marker((uint8_t *)out->start + start, times.from_ns,
                       (struct evl_block_marker){size, times.to_ns, parts[first].cap});
    }
    if (has_end)
        put_string(out, "\xff\xff");
}
