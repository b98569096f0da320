/* The call stacks that ghc-stack-profiler 0.4 writes as binary user messages. */
#include "model/ticks.h"
#include "support/limits.h"

#include <inttypes.h>

enum message_tag : uint16_t {
    TAG_STACK = 0xffca, /* a whole stack, or its innermost part */
    TAG_STACK_PART = 0xffcb,
    TAG_STRING = 0xffcc,
    TAG_LOCATION = 0xffcd,
};

enum frame_tag : uint8_t { FRAME_INFO_TABLE = 1, FRAME_STRING, FRAME_STRING_AND_LOCATION };

/* The bytes of each message's fixed fields, after its tag. */
enum { STACK_HEAD_SIZE = 10, STRING_HEAD_SIZE = 10, LOCATION_SIZE = 24 };

struct frame {
    enum frame_tag tag;
    uint64_t id, location;
};

struct location {
    uint32_t row, column;
    uint64_t file;
};

/* A frame that is named by a string, whose definition may come later in the log. */
struct annotation {
    struct evl_bytes key;
    struct frame frame;
    struct site *site;
};

/* The frames so far of a stack that comes in parts. */
struct parts {
    GByteArray *frames;
    size_t depth;
};

struct stack_messages {
    GHashTable *strings;   /* by id */
    GHashTable *locations; /* by id */
    GHashTable *parts;     /* by thread */
    struct named_table annotations;
};

static void free_parts(void *parts)
{
    g_byte_array_unref(((struct parts *)parts)->frames);
    g_free(parts);
}

static struct stack_messages *messages_of(struct ticks *ticks)
{
    if (!ticks->messages) {
        ticks->messages = g_new(struct stack_messages, 1);
        *ticks->messages = (struct stack_messages){
            .strings = id_table_new(g_free),
            .locations = id_table_new(g_free),
            .parts = id_table_new(free_parts),
            .annotations = named_table_new(sizeof(struct annotation), nullptr),
        };
    }
    return ticks->messages;
}

void stack_messages_free(struct stack_messages *messages)
{
    g_hash_table_unref(messages->strings);
    g_hash_table_unref(messages->locations);
    g_hash_table_unref(messages->parts);
    named_table_free(&messages->annotations);
    g_free(messages);
}

static bool take_frame(struct evl_payload *frames, struct frame *frame)
{
    *frame = (struct frame){.tag = evl_take_U8(frames)};
    size_t ids = frame->tag == FRAME_STRING_AND_LOCATION ? 2 : 1;
    if (frame->tag < FRAME_INFO_TABLE || frame->tag > FRAME_STRING_AND_LOCATION ||
        frames->left < ids * sizeof(uint64_t))
        return false;
    frame->id = evl_take_U64(frames);
    frame->location = ids > 1 ? evl_take_U64(frames) : 0;
    return true;
}

static bool has_exactly(struct evl_payload frames, size_t count)
{
    struct frame frame;
    while (count > 0 && take_frame(&frames, &frame))
        count--;
    return count == 0 && frames.left == 0;
}

static struct site *site_of(struct ticks *ticks, struct frame frame, struct evl_bytes key)
{
    if (frame.tag == FRAME_INFO_TABLE)
        return sites_get(ticks->sites, SITE_INFO_TABLE, frame.id);
    struct annotation *annotation = named_table_get(&messages_of(ticks)->annotations, key);
    if (!annotation->site) {
        annotation->frame = frame;
        annotation->site = sites_add(ticks->sites, SITE_ANNOTATION, frame.id);
    }
    return annotation->site;
}

static void list_frames(struct ticks *ticks, struct evl_bytes bytes, struct call_stack *stack)
{
    struct evl_payload frames = {.at = bytes.data, .left = bytes.size};
    struct frame frame;
    for (const uint8_t *start = frames.at; take_frame(&frames, &frame); start = frames.at) {
        struct evl_bytes key = {start, (size_t)(frames.at - start)};
        g_ptr_array_add(stack->sites, site_of(ticks, frame, key));
    }
    /* As with cost centres, time under no known frame is MAIN's. */
    if (stack->sites->len == 0)
        g_ptr_array_add(stack->sites, ticks->sites->root);
}

static bool read_stack(struct ticks *ticks, struct evl_payload body, uint64_t time_ns, bool is_last)
{
    if (body.left < STACK_HEAD_SIZE)
        return false;
    uint32_t cap = evl_take_U32(&body);
    void *thread = id_key(evl_take_U32(&body));
    size_t count = evl_take_U16(&body);
    GHashTable *all_parts = messages_of(ticks)->parts;
    if (!has_exactly(body, count)) {
        g_hash_table_remove(all_parts, thread);
        return false;
    }

    struct evl_bytes frames = {body.at, body.left};
    struct parts *parts = g_hash_table_lookup(all_parts, thread);
    if (!parts && !is_last) {
        check_limit(LIMIT_THREADS, g_hash_table_size(all_parts) + 1);
        parts = g_new(struct parts, 1);
        *parts = (struct parts){g_byte_array_new()};
        g_hash_table_insert(all_parts, thread, parts);
    }
    if (parts) {
        parts->depth += count;
        check_limit(LIMIT_STACK_DEPTH, parts->depth);
        g_byte_array_append(parts->frames, frames.data, (guint)frames.size);
        frames = (struct evl_bytes){parts->frames->data, parts->frames->len};
    }
    if (is_last) {
        ticks_add(ticks, (struct tick){time_ns, cap}, frames, list_frames);
        g_hash_table_remove(all_parts, thread);
    }
    return true;
}

static void define(GHashTable *definitions, void *id, void *definition)
{
    g_hash_table_insert(definitions, id, definition);
    check_limit(LIMIT_NAMES, g_hash_table_size(definitions));
}

static bool read_string(struct ticks *ticks, struct evl_payload body)
{
    if (body.left < STRING_HEAD_SIZE)
        return false;
    void *id = id_key(evl_take_U64(&body));
    /* The stated length counts characters and not bytes, and the text is all the rest anyway. */
    evl_take_U16(&body);
    define(messages_of(ticks)->strings, id, g_strndup((const char *)body.at, body.left));
    return true;
}

static bool read_location(struct ticks *ticks, struct evl_payload body)
{
    if (body.left != LOCATION_SIZE)
        return false;
    void *id = id_key(evl_take_U64(&body));
    struct location *location = g_new(struct location, 1);
    location->row = evl_take_U32(&body);
    location->column = evl_take_U32(&body);
    location->file = evl_take_U64(&body);
    define(messages_of(ticks)->locations, id, location);
    return true;
}

static void on_message(void *state, const struct evl_event *event)
{
    struct ticks *ticks = state;
    struct evl_payload body = evl_event_payload(event);
    enum message_tag tag = evl_take_U16(&body);
    if (tag == TAG_STACK || tag == TAG_STACK_PART)
        ticks->malformed += !read_stack(ticks, body, event->time_ns, tag == TAG_STACK);
    else if (tag == TAG_STRING)
        ticks->malformed += !read_string(ticks, body);
    else if (tag == TAG_LOCATION)
        ticks->malformed += !read_location(ticks, body);
}

const char *annotation_name(const struct ticks *ticks, const struct site *site)
{
    return g_hash_table_lookup(ticks->messages->strings, id_key(site->id));
}

static void define_annotation(struct ticks *ticks, struct frame frame, struct site *site)
{
    const struct stack_messages *messages = ticks->messages;
    const char *name = annotation_name(ticks, site);
    if (!name)
        return;
    site->is_defined = true;
    site_set(ticks->sites, site, SITE_NAME, bytes_of(name));

    const struct location *at = g_hash_table_lookup(messages->locations, id_key(frame.location));
    const char *file = at ? g_hash_table_lookup(messages->strings, id_key(at->file)) : nullptr;
    if (frame.tag == FRAME_STRING_AND_LOCATION && file) {
        g_autofree char *text =
            g_strdup_printf("%s:%" PRIu32 ":%" PRIu32, file, at->row, at->column);
        site_set(ticks->sites, site, SITE_LOCATION, bytes_of(text));
    }
}

static void on_finish(void *state)
{
    struct ticks *ticks = state;
    const GPtrArray *annotations = messages_of(ticks)->annotations.items;
    for (guint i = 0; i < annotations->len; i++) {
        const struct annotation *annotation = annotations->pdata[i];
        define_annotation(ticks, annotation->frame, annotation->site);
    }
}

static const enum evl_id EVENT_IDS[] = {EVL_USER_BINARY_MSG};

const struct observer STACK_PROFILER_OBSERVER = {
    .event = on_message,
    .event_ids = EVENT_IDS,
    .event_id_count = COUNT_OF(EVENT_IDS),
    .finish = on_finish,
};
