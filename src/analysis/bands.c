#include "analysis/bands.h"

#include "base/platform.h"
#include "support/output.h"

#include <inttypes.h>
#include <math.h>

/* As in a .hp file, where each module's CAF would otherwise look the same. */
static void put_cost_centre(struct output *out, const struct site *site)
{
    if (bytes_equal(site->fields[SITE_NAME], bytes_of("CAF")) && site->fields[SITE_MODULE].data) {
        put_bytes(out, site->fields[SITE_MODULE]);
        put_char(out, '.');
    }
    put_bytes(out, site->fields[SITE_NAME]);
}

/* A stack reads inner/outer. */
static void put_band_name(struct output *out, struct sites *sites, const struct band *band)
{
    size_t depth = band->is_stack ? evl_stack_depth(band->key) : 0;
    for (size_t i = 0; i < depth; i++) {
        put_string(out, i > 0 ? "/" : "");
        put_cost_centre(out, sites_get(sites, SITE_COST_CENTRE, evl_stack_at(band->key, i)));
    }
    if (depth == 0)
        put_bytes(out, band->site ? band->site->fields[SITE_NAME] : band->key);
}

/* What tells apart two bands of one name: the address, or the cost centres' ids. */
static void put_raw_id(struct output *out, const struct band *band)
{
    put_string(out, " (");
    if (!band->is_stack)
        put_bytes(out, band->key);
    for (size_t i = 0; band->is_stack && i < evl_stack_depth(band->key); i++)
        put_format(out, "%s#%" PRIu32, i > 0 ? "/" : "", evl_stack_at(band->key, i));
    put_char(out, ')');
}

static void put_group_name(struct output *out, const struct band *band, enum site_field by)
{
    const struct site *site = band->site;
    if (!site)
        put_bytes(out, band->key);
    else if (!site->is_defined || by == SITE_NAME)
        put_cost_centre(out, site);
    else
        put_bytes(out, site->fields[by].data ? site->fields[by] : bytes_of("(none)"));
}

static bool is_chosen(struct band_choice choice, const struct band *band, struct evl_bytes name)
{
    if (!choice.matches || choice.matches(choice.pattern, name))
        return true;
    for (size_t field = 0; band->site && field < SITE_FIELD_COUNT; field++) {
        struct evl_bytes text = band->site->fields[field];
        if (text.data && choice.matches(choice.pattern, text))
            return true;
    }
    return false;
}

struct name_use {
    struct evl_bytes name;
    size_t count;
};

/* How many bands would have each name. Plain labels differ already. */
static struct named_table count_names(const struct censuses *censuses, struct output *name)
{
    struct named_table uses = named_table_new(sizeof(struct name_use), nullptr);
    for (guint i = 0; i < censuses->bands->len; i++) {
        const struct band *band = censuses->bands->pdata[i];
        name->at = name->start;
        put_band_name(name, censuses->sites, band);
        struct name_use *use = named_table_get(&uses, output_bytes(name));
        use->count++;
    }
    return uses;
}

static struct named_band *band_named(struct bands *bands, struct evl_bytes name)
{
    struct named_band *band = named_table_get(&bands->named, name);
    if (bands->named.items->len > bands->ranked->len) {
        band->index = bands->ranked->len;
        g_ptr_array_add(bands->ranked, band);
    }
    return band;
}

/* `name` holds the band's own name, and is used up. */
static struct named_band *place_band(struct bands *bands, const struct band *band,
                                     struct band_choice choice, const struct named_table *uses,
                                     struct output *name)
{
    bands->undefined += band->site && !band->site->is_defined;
    if (choice.is_regrouped) {
        name->at = name->start;
        put_group_name(name, band, choice.by);
        return band_named(bands, output_bytes(name));
    }
    const struct name_use *use = named_table_find(uses, output_bytes(name));
    if (use->count > 1)
        put_raw_id(name, band);
    struct named_band *named = band_named(bands, output_bytes(name));
    named->site = band->site;
    return named;
}

struct bands *bands_new(const struct censuses *censuses, struct band_choice choice)
{
    struct bands *bands = g_new(struct bands, 1);
    *bands = (struct bands){
        .named = named_table_new(sizeof(struct named_band), nullptr),
        .ranked = g_ptr_array_new(),
        .numbers = g_array_new(false, false, sizeof(uint32_t)),
    };
    struct output name = output_to_memory();
    struct named_table uses = count_names(censuses, &name);
    for (guint i = 0; i < censuses->bands->len; i++) {
        const struct band *band = censuses->bands->pdata[i];
        name.at = name.start;
        put_band_name(&name, censuses->sites, band);
        bool is_kept = is_chosen(choice, band, output_bytes(&name));
        uint32_t number = is_kept ? place_band(bands, band, choice, &uses, &name)->index : NO_BAND;
        g_array_append_val(bands->numbers, number);
    }
    named_table_free(&uses);
    output_close(&name);
    return bands;
}

void bands_free(struct bands *bands)
{
    named_table_free(&bands->named);
    g_ptr_array_unref(bands->ranked);
    g_array_unref(bands->numbers);
    census_sum_free(&bands->sum);
    g_free(bands);
}

struct evl_bytes band_short_name(const struct named_band *band)
{
    const char *name = (const char *)band->name.data;
    size_t package = strspn(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "._-");
    bool has_package = !band->site && package > 0 && name[package] == ':' &&
                       g_ascii_isupper(name[package + 1]) && strchr(name + package, '.');
    return bytes_after(band->name, has_package ? package + 1 : 0);
}

bool censuses_have_field(const struct censuses *censuses, enum site_field field)
{
    for (guint i = 0; i < censuses->bands->len; i++) {
        const struct band *band = censuses->bands->pdata[i];
        if (field == SITE_NAME || (band->site && band->site->fields[field].data))
            return true;
    }
    return false;
}

struct census bands_regroup(struct bands *bands, const struct census *census)
{
    census_sum_clear(&bands->sum);
    for (size_t i = 0; i < census->count; i++) {
        struct band_size size = census->sizes[i];
        /* A band is new only if the file was changed between two passes. */
        if (size.band >= bands->numbers->len)
            continue;
        uint32_t number = g_array_index(bands->numbers, uint32_t, size.band);
        if (number != NO_BAND)
            census_sum_add(&bands->sum, number, size.bytes);
    }
    return (struct census){census->time_ns, census->logged, bands->sum.sizes, bands->sum.count};
}

void bands_take_raw_trends(struct bands *bands, const struct trends *trends)
{
    for (guint i = 0; i < bands->numbers->len; i++) {
        uint32_t number = g_array_index(bands->numbers, uint32_t, i);
        if (number == NO_BAND)
            continue;
        struct named_band *band = bands->named.items->pdata[number];
        band->trend = trend_of(trends, i);
    }
}

void bands_take_trends(struct bands *bands, const struct trends *trends)
{
    for (guint i = 0; i < bands->ranked->len; i++) {
        struct named_band *band = bands->ranked->pdata[i];
        band->trend = trend_of(trends, band->index);
    }
}

static double rank_of(const struct trend *trend, enum band_order order)
{
    switch (order) {
    case ORDER_SIZE:
        return trend->byte_seconds;
    case ORDER_GROWTH:
        return trend_growth(trend);
    case ORDER_SLOPE:
        return isnan(trend->bytes_per_s) ? 0 : trend->bytes_per_s;
    case ORDER_FIT:
        return isnan(trend->fit) ? -1 : trend->fit;
    case ORDER_DEVIATION:
        return trend->deviation_bytes;
    default:
        return (double)trend->peak_bytes;
    }
}

struct sorting {
    enum band_order order;
    int direction;
};

static int compare_in_order(const struct named_band *a, const struct named_band *b,
                            enum band_order order)
{
    double rank_a = rank_of(&a->trend, order);
    double rank_b = rank_of(&b->trend, order);
    if (order != ORDER_NAME && rank_a != rank_b)
        return rank_a > rank_b ? -1 : 1;
    if (order != ORDER_NAME && a->trend.peak_bytes != b->trend.peak_bytes)
        return compare_u64(b->trend.peak_bytes, a->trend.peak_bytes);
    /* Eras are numbers, and 9 comes before 10. */
    return evl_compare_with_numbers((const char *)a->name.data, (const char *)b->name.data);
}

static int compare_bands(const void *a, const void *b, void *state)
{
    const struct sorting *sorting = state;
    return sorting->direction * compare_in_order(*(const struct named_band *const *)a,
                                                 *(const struct named_band *const *)b,
                                                 sorting->order);
}

void bands_sort(struct bands *bands, enum band_order order, bool is_reversed)
{
    struct sorting sorting = {order, is_reversed ? -1 : 1};
    g_ptr_array_sort_with_data(bands->ranked, compare_bands, &sorting);
}
