#include "edit/catalogue.h"

#include "write/encode.h"

/* No runtime has used an id this high, so a type that is moved here is still unknown to all. */
enum { FIRST_SPARE_ID = 1000 };

/* "hd": as an event's id, it would look like the start of another header. */
enum { ID_LIMIT = 0x6864 };

static struct catalogue catalogue_new(void)
{
    return (struct catalogue){
        .types = g_ptr_array_new_with_free_func(g_free),
        .unknown = id_table_new(nullptr),
    };
}

void catalogue_free(struct catalogue *catalogue)
{
    g_ptr_array_unref(catalogue->types);
    g_hash_table_unref(catalogue->unknown);
}

static void *unknown_key(const struct evl_type *type)
{
    return id_key(((uint64_t)type->wire_id << UINT16_WIDTH) | type->size);
}

const struct evl_type *catalogue_find_unknown(const struct catalogue *catalogue,
                                              const struct evl_type *type)
{
    return g_hash_table_lookup(catalogue->unknown, unknown_key(type));
}

static struct evl_type *add_type(struct catalogue *catalogue, struct evl_type type)
{
    struct evl_type *copy = g_memdup2(&type, sizeof type);
    g_ptr_array_add(catalogue->types, copy);
    if (type.id == EVL_UNKNOWN)
        g_hash_table_insert(catalogue->unknown, unknown_key(copy), copy);
    else
        catalogue->by_id[type.id] = copy;
    return copy;
}

static void require_type(struct catalogue *catalogue, enum evl_id id)
{
    if (!catalogue->by_id[id])
        add_type(catalogue, evl_current_type(evl_schema_of(id)));
}

/* Block markers are written anew, so their type must be the one that they are written in. */
static bool has_usual_markers(const struct evl_header *header)
{
    const struct evl_type *marker = evl_header_type(header, EVL_BLOCK_MARKER);
    return marker && marker->size == EVL_MARKER_SIZE - EVL_EVENT_HEAD_SIZE;
}

struct catalogue catalogue_of_log(struct log *log)
{
    const struct evl_header *header = log->scanner.headers[0];
    if (log->scanner.header_count > 1 || !has_usual_markers(header))
        return catalogue_of_logs(&log, 1, nullptr, 0);
    struct catalogue catalogue = catalogue_new();
    catalogue.gaps = log_gaps(log);
    for (size_t i = 0; i < header->type_count; i++)
        add_type(&catalogue, header->types[i]);
    return catalogue;
}

static void unite_known(struct catalogue *catalogue, const struct evl_type *type)
{
    if (type->id == EVL_UNKNOWN || type->id == EVL_BLOCK_MARKER)
        return;
    struct evl_type *united = catalogue->by_id[type->id];
    if (!united)
        united = add_type(catalogue, *type);
    united->wire_id = type->id;
    united->size = MAX(united->size, type->size);
    united->declared_size = united->size;
    if (type->quirk != EVL_QUIRK_LOG2_BLOCK_SIZE)
        united->quirk = EVL_QUIRK_NONE;
}

static void for_each_type(struct log *const *logs, size_t count, struct catalogue *catalogue,
                          void (*unite)(struct catalogue *, const struct evl_type *))
{
    for (size_t i = 0; i < count; i++) {
        const struct evl_scanner *scanner = &logs[i]->scanner;
        for (size_t h = 0; h < scanner->header_count; h++) {
            for (size_t t = 0; t < scanner->headers[h]->type_count; t++)
                unite(catalogue, &scanner->headers[h]->types[t]);
        }
    }
}

static void unite_unknown(struct catalogue *catalogue, const struct evl_type *type)
{
    if (type->id == EVL_UNKNOWN && !catalogue_find_unknown(catalogue, type))
        add_type(catalogue, *type);
}

/* An unknown payload cannot be converted, so a type whose id is taken gets another. */
static void separate_clashing_ids(struct catalogue *catalogue)
{
    g_autoptr(GHashTable) taken = id_table_new(nullptr);
    g_autoptr(GPtrArray) clashing = g_ptr_array_new();
    for (guint i = 0; i < catalogue->types->len; i++) {
        struct evl_type *type = catalogue->types->pdata[i];
        if (!g_hash_table_add(taken, id_key(type->wire_id)))
            g_ptr_array_add(clashing, type);
    }
    uint16_t spare = FIRST_SPARE_ID;
    for (guint i = 0; i < clashing->len; i++) {
        struct evl_type *type = clashing->pdata[i];
        while (!g_hash_table_add(taken, id_key(spare)))
            spare++;
        if (spare >= ID_LIMIT)
            fail("the logs have too many clashing event types\nMerge fewer of them.");
        print_warning("the headers disagree about the unknown event type %u\n"
                      "One of its layouts is type %u in the output.",
                      type->wire_id, spare);
        type->wire_id = spare;
    }
}

static int compare_wire_ids(const void *a, const void *b)
{
    return compare_u64((*(struct evl_type *const *)a)->wire_id,
                       (*(struct evl_type *const *)b)->wire_id);
}

struct catalogue catalogue_of_logs(struct log *const *logs, size_t count, const enum evl_id *also,
                                   size_t also_count)
{
    struct catalogue catalogue = catalogue_new();
    for (size_t i = 0; i < count; i++)
        catalogue.gaps |= log_gaps(logs[i]);
    for_each_type(logs, count, &catalogue, unite_known);
    require_type(&catalogue, EVL_BLOCK_MARKER);
    for (size_t i = 0; i < also_count; i++)
        require_type(&catalogue, also[i]);
    /* Without this flag, readers would take the stop codes for those of GHC 7.8.2. */
    if (catalogue.by_id[EVL_USER_MARKER])
        require_type(&catalogue, EVL_HACK_BUG_T9003);

    for_each_type(logs, count, &catalogue, unite_unknown);
    separate_clashing_ids(&catalogue);
    g_ptr_array_sort(catalogue.types, compare_wire_ids);
    return catalogue;
}

void catalogue_keep_only_known(struct catalogue *catalogue)
{
    g_hash_table_remove_all(catalogue->unknown);
    for (guint i = catalogue->types->len; i-- > 0;) {
        struct evl_type *type = catalogue->types->pdata[i];
        type->extension = (struct evl_bytes){};
        if (type->id == EVL_UNKNOWN)
            g_ptr_array_remove_index(catalogue->types, i);
    }
}
