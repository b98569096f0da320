#include "edit/draft.h"

#include "write/encode.h"

/* A block ends once it has passed this size, which keeps it in the processor's cache. */
static constexpr size_t FULL_BLOCK_SIZE = 256 * KIB;

static void open_block(struct draft *draft, uint16_t cap)
{
    draft->at = draft->block + EVL_MARKER_SIZE;
    draft->cap = cap;
    draft->earliest_ns = UINT64_MAX;
    draft->latest_ns = 0;
}

static void close_block(struct draft *draft)
{
    uint32_t size = (uint32_t)(draft->at - draft->block);
    if (size == EVL_MARKER_SIZE)
        return;
    evl_put_marker(draft->block, draft->earliest_ns,
                   (struct evl_block_marker){size, draft->latest_ns, draft->cap});
    put_bytes(draft->out, (struct evl_bytes){draft->block, size});
}

static void put_header(struct output *out, const struct catalogue *catalogue)
{
    size_t count = catalogue->types->len;
    g_autofree struct evl_type *types = g_new(struct evl_type, count);
    const struct evl_type *marker = catalogue->by_id[EVL_BLOCK_MARKER];
    struct evl_bytes notes = with_gap_notes(marker->extension, catalogue->gaps);
    for (size_t i = 0; i < count; i++) {
        const struct evl_type *type = catalogue->types->pdata[i];
        types[i] = *type;
        if (type == marker)
            types[i].extension = notes;
    }
    uint8_t *room = (uint8_t *)output_room(out, evl_header_size(types, count));
    out->at = (char *)evl_put_header(room, types, count);
    bytes_free(notes);
}

struct draft draft_begin(struct output *out, struct catalogue catalogue)
{
    put_header(out, &catalogue);
    struct draft draft = {
        .out = out, .catalogue = catalogue, .block = g_malloc(EVL_MAX_BLOCK_SIZE)};
    open_block(&draft, EVL_NO_CAP);
    return draft;
}

void draft_end(struct draft *draft)
{
    close_block(draft);
    uint8_t *room = (uint8_t *)output_room(draft->out, EVL_ID_SIZE);
    draft->out->at = (char *)evl_put_U16(room, EVL_END_MARKER);
    catalogue_free(&draft->catalogue);
    g_free(draft->block);
}

/* Add all of an event but the first `size` bytes of its payload. A wider layout ends in zeros. */
static inline uint8_t *reserve(struct draft *draft, const struct evl_type *type, size_t size,
                               struct stamp stamp)
{
    if (UNLIKELY(stamp.cap != draft->cap || draft->at > draft->block + FULL_BLOCK_SIZE)) {
        close_block(draft);
        open_block(draft, stamp.cap);
    }
    draft->earliest_ns = min_u64(draft->earliest_ns, stamp.time_ns);
    draft->latest_ns = max_u64(draft->latest_ns, stamp.time_ns);

    bool is_variable = type->size == EVL_VARIABLE_SIZE;
    uint8_t *payload = evl_put_head(draft->at, type->wire_id, stamp.time_ns, is_variable, size);
    draft->at = payload + (is_variable ? size : type->size);
    if (UNLIKELY(draft->at > payload + size))
        memset(payload + size, 0, type->size - size);
    return payload;
}

struct fields fields_of(const struct evl_event *event)
{
    struct fields fields = {.id = event->id, .extra = evl_event_extra(event)};
    fields.count = evl_event_values(event, fields.values);
    return fields;
}

uint8_t *draft_compose(struct draft *draft, const struct fields *fields, struct stamp stamp)
{
    const struct evl_schema *schema = evl_schema_of(fields->id);
    size_t size = evl_fields_size(schema, fields->values, fields->count) + fields->extra.size;
    uint8_t *payload = reserve(draft, draft->catalogue.by_id[fields->id], size, stamp);
    evl_put_BINARY(evl_put_fields(payload, schema, fields->values, fields->count), fields->extra);
    return payload;
}

[[gnu::noinline]] static uint8_t *convert(struct draft *draft, const struct evl_event *event,
                                          struct stamp stamp)
{
    struct fields fields = fields_of(event);
    return draft_compose(draft, &fields, stamp);
}

uint8_t *draft_copy(struct draft *draft, const struct evl_event *event, struct stamp stamp)
{
    const struct evl_type *type = catalogue_find(&draft->catalogue, event->type);
    if (UNLIKELY(type->quirk != event->type->quirk))
        return convert(draft, event, stamp);
    uint8_t *payload = reserve(draft, type, event->size, stamp);
    evl_put_BINARY(payload, (struct evl_bytes){event->payload, event->size});
    return payload;
}
