#include "viewer/offline.h"

#include "support/limits.h"
#include "viewer/event_list.h"
#include "viewer/page.h"
#include "viewer/panels.h"
#include "viewer/status.h"
#include "viewer/tables.h"
#include "viewer/windows.h"

#include <inttypes.h>
#include <zlib.h>

/* The page knows these two sizes as well. */
enum { TILE_BITS = 10, TILE_COLUMNS = 1 << TILE_BITS, PAGE_ROWS = 500 };

/* This many levels from the top are always there: enough for a wide screen. */
static constexpr unsigned ESSENTIAL_LEVELS = 2;

/* Of the room that is left after what is essential. */
static constexpr double SHARE_FOR_EVENTS = 0.25;
static constexpr double SHARE_FOR_EVIDENCE = 0.2;

/* A small log's tiles are nearly empty, and there is little to gain from yet more of them. */
static constexpr guint MOST_TILES = 2000;

/* For the status, which is added last. */
static constexpr size_t STATUS_ROOM = 256;

struct tile {
    unsigned level;
    uint64_t index;
};

struct answers {
    struct reading reading;
    struct output json; /* an object, without its closing brace */
    size_t limit;       /* on the size of that */
    GArray *track_ids;
    GHashTable *tiles; /* whether each has changes in it, by its name */
};

/* False, with nothing added, if it does not fit. */
static bool add_answer(struct answers *answers, const char *name, struct evl_bytes answer)
{
    uLongf size = compressBound(answer.size);
    g_autofree uint8_t *packed = g_malloc(size);
    if (compress2(packed, &size, answer.data, answer.size, Z_BEST_SPEED) != Z_OK)
        fail_for_memory();
    g_autofree char *text = g_base64_encode(packed, size);

    size_t before = output_bytes(&answers->json).size;
    put_format(&answers->json, "%s\n\"%s\":\"", before > 0 ? "," : "{", name);
    put_string(&answers->json, text);
    put_char(&answers->json, '"');
    bool fits = output_bytes(&answers->json).size <= answers->limit;
    if (!fits)
        answers->json.at = answers->json.start + before;
    return fits;
}

static bool add_output(struct answers *answers, const char *name, struct output *answer)
{
    bool fits = add_answer(answers, name, output_bytes(answer));
    output_close(answer);
    return fits;
}

static void add_panel(struct answers *answers, const char *name, GBytes *tables)
{
    g_autofree char *full_name = g_strconcat("panel/", name, nullptr);
    add_answer(answers, full_name, bytes_in(tables));
    g_bytes_unref(tables);
}

enum tile_outcome : uint8_t { TILE_LEFT_OUT, TILE_PLAIN, TILE_HAS_CHANGES };

static enum tile_outcome add_tile(struct answers *answers, struct tile tile)
{
    g_autofree char *name = g_strdup_printf("tile/%u/%" PRIu64, tile.level, tile.index);
    enum tile_outcome outcome =
        (enum tile_outcome)id_of_key(g_hash_table_lookup(answers->tiles, name));
    if (outcome != TILE_LEFT_OUT || g_hash_table_size(answers->tiles) >= MOST_TILES)
        return outcome;
    struct output answer = output_to_memory();
    struct window window = {tile.level, tile.index << TILE_BITS, TILE_COLUMNS};
    bool has_changes = put_window(&answer, &answers->reading, window, answers->track_ids);
    if (!add_output(answers, name, &answer))
        return TILE_LEFT_OUT;
    outcome = has_changes ? TILE_HAS_CHANGES : TILE_PLAIN;
    g_hash_table_insert(answers->tiles, g_steal_pointer(&name), id_key(outcome));
    return outcome;
}

/* The level at which a range takes up to one tile's columns. */
static unsigned level_for(struct range range)
{
    unsigned level = 0;
    while (level + TILE_BITS < 63 && range_length(range) >> level > TILE_COLUMNS)
        level++;
    return level;
}

static void list_tiles(GArray *tiles, struct range range, unsigned level)
{
    unsigned bits = level + TILE_BITS;
    for (uint64_t index = range.from_ns >> bits; index <= range.to_ns >> bits; index++)
        g_array_append_val(tiles, ((struct tile){level, index}));
}

/* Add the tiles, and replace them by the halves of those with changes. False if one did not fit. */
static bool add_level(struct answers *answers, GArray **tiles)
{
    g_autoptr(GArray) whole = g_steal_pointer(tiles);
    *tiles = g_array_new(false, false, sizeof(struct tile));
    for (guint i = 0; i < whole->len; i++) {
        struct tile tile = g_array_index(whole, struct tile, i);
        enum tile_outcome outcome = add_tile(answers, tile);
        if (outcome == TILE_LEFT_OUT)
            return false;
        for (uint64_t half = 0; half < 2 && outcome == TILE_HAS_CHANGES && tile.level > 0; half++)
            g_array_append_val(*tiles, ((struct tile){tile.level - 1, (2 * tile.index) + half}));
    }
    return true;
}

/* The page shows evidence with a margin of half its length on each side. */
static void add_evidence(struct answers *answers, const GArray *evidence)
{
    for (guint i = 0; i < evidence->len; i++) {
        struct range range = g_array_index(evidence, struct range, i);
        uint64_t margin_ns = range_length(range) / 2;
        range = (struct range){sub_capped(range.from_ns, margin_ns),
                               add_capped(range.to_ns, margin_ns)};
        g_autoptr(GArray) tiles = g_array_new(false, false, sizeof(struct tile));
        list_tiles(tiles, range, level_for(range));
        for (guint k = 0; k < tiles->len; k++)
            add_tile(answers, g_array_index(tiles, struct tile, k));
    }
}

/* The result is how many rows there are. */
static uint64_t add_events(struct answers *answers)
{
    uint64_t count = event_count(answers->reading.trace);
    for (uint64_t first = 0; first < count; first += PAGE_ROWS) {
        struct output answer = output_to_memory();
        put_event_rows(&answer, &answers->reading, first, PAGE_ROWS);
        g_autofree char *name = g_strdup_printf("events/%" PRIu64, first / PAGE_ROWS);
        if (!add_output(answers, name, &answer))
            return first;
    }
    return count;
}

static void add_status(struct answers *answers, const struct offline_request *request,
                       uint64_t kept_events)
{
    struct output answer = output_to_memory();
    put_format(&answer, "{\"keptEvents\":%" PRIu64 ",", kept_events);
    put_status(&answer, &(struct status){request->name, PHASE_READY, 1, .trace = request->trace});
    put_char(&answer, '}');
    add_output(answers, "status", &answer);
}

static void allow_share(struct answers *answers, size_t room, double share)
{
    answers->limit = output_bytes(&answers->json).size + (size_t)((double)room * share);
}

/* The size of the page as it stands, with a status. */
static size_t size_so_far(struct answers *answers, const struct offline_request *request)
{
    size_t before = output_bytes(&answers->json).size;
    add_status(answers, request, UINT64_MAX);
    struct output page = output_to_memory();
    put_offline_page(&page, output_bytes(&answers->json));
    size_t size = output_bytes(&page).size + STATUS_ROOM;
    output_close(&page);
    answers->json.at = answers->json.start + before;
    return size;
}

uint64_t put_offline_report(struct output *out, const struct offline_request *request)
{
    struct trace *trace = request->trace;
    struct answers answers = {
        .reading = reading_of(trace, (struct supervisor){}),
        .json = output_to_memory(),
        .limit = SIZE_MAX,
        .track_ids = shown_tracks(trace),
        .tiles = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr),
    };
    g_autoptr(GArray) evidence = g_array_new(false, false, sizeof(struct range));
    for (const struct panel *panel = PANELS; panel->name; panel++)
        add_panel(&answers, panel->name,
                  panel->make(&(struct panel_request){&answers.reading, ALL_TIME, evidence}));
    if (request->comparison)
        add_panel(&answers, "compare", tables_of(request->comparison));
    g_autoptr(GArray) tiles = g_array_new(false, false, sizeof(struct tile));
    list_tiles(tiles, trace->span, level_for(trace->span));
    for (unsigned i = 0; i < ESSENTIAL_LEVELS; i++)
        add_level(&answers, &tiles);

    size_t least_size = size_so_far(&answers, request);
    if (least_size <= request->most_bytes) {
        size_t room = request->most_bytes - least_size;
        size_t final_limit = output_bytes(&answers.json).size + room;
        allow_share(&answers, room, SHARE_FOR_EVENTS);
        uint64_t kept_events = add_events(&answers);
        allow_share(&answers, room, SHARE_FOR_EVIDENCE);
        add_evidence(&answers, evidence);
        answers.limit = final_limit;
        while (tiles->len > 0 && add_level(&answers, &tiles)) {
        }
        answers.limit = SIZE_MAX;
        add_status(&answers, request, kept_events);
        put_char(&answers.json, '}');
        put_offline_page(out, output_bytes(&answers.json));
    }
    output_close(&answers.json);
    g_array_unref(answers.track_ids);
    g_hash_table_unref(answers.tiles);
    return least_size <= request->most_bytes ? 0 : least_size;
}
