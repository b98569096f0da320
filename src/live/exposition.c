#include "live/exposition.h"

#include "support/text.h"

#include <inttypes.h>

/* Past this, the names of earlier runs are forgotten, and Prometheus sees an ordinary reset. */
static constexpr guint MOST_SERIES = 50'000;

struct series {
    struct evl_bytes key; /* its name and labels, as they are written */
    uint64_t earlier_runs, this_run;
    uint64_t page; /* the last that it was on */
};

struct exposition exposition_new(void)
{
    return (struct exposition){
        .out = output_to_memory(),
        .series = named_table_new(sizeof(struct series), nullptr),
        .key = output_to_memory(),
        .page = 1,
    };
}

void exposition_free(struct exposition *exposition)
{
    output_close(&exposition->out);
    named_table_free(&exposition->series);
    output_close(&exposition->key);
}

void exposition_restart(struct exposition *exposition)
{
    for (guint i = 0; i < exposition->series.items->len; i++) {
        struct series *series = exposition->series.items->pdata[i];
        series->earlier_runs = add_capped(series->earlier_runs, series->this_run);
        series->this_run = 0;
    }
}

void expose_family(struct exposition *exposition, enum metric_type type, const char *name,
                   const char *help)
{
    exposition->type = type;
    exposition->name = name;
    exposition->help = help;
    exposition->is_headed = false;
}

static void put_label_value(struct output *out, struct evl_bytes value)
{
    while (value.size > 0) {
        gunichar character = take_character(&value);
        if (character == '\n')
            put_string(out, "\\n");
        else if (character == '\\' || character == '"')
            put_format(out, "\\%c", (char)character);
        else if (character == INVALID_BYTE || g_unichar_iscntrl(character))
            put_character(out, REPLACEMENT_CHARACTER);
        else
            put_character(out, character);
    }
}

static struct series *series_of(struct exposition *exposition, const char *suffix,
                                const struct label *labels)
{
    struct output *key = &exposition->key;
    key->at = key->start;
    put_string(key, exposition->name);
    put_string(key, suffix);
    char separator = '{';
    for (const struct label *label = labels; label->name; label++) {
        if (!label->value.data)
            continue;
        put_char(key, separator);
        put_string(key, label->name);
        put_string(key, "=\"");
        put_label_value(key, label->value);
        put_char(key, '"');
        separator = ',';
    }
    put_string(key, separator == ',' ? "}" : "");
    return named_table_get(&exposition->series, output_bytes(key));
}

static void put_sample(struct exposition *exposition, const char *suffix,
                       const struct label *labels, uint64_t value, bool is_time)
{
    static const char *const types[] = {"gauge", "counter", "histogram"};
    struct series *series = series_of(exposition, suffix, labels);
    /* Two texts can become one label value, and a repeated series would spoil the whole page. */
    if (series->page == exposition->page)
        return;
    series->page = exposition->page;
    if (exposition->type != METRIC_GAUGE) {
        series->this_run = max_u64(series->this_run, value);
        value = add_capped(series->earlier_runs, series->this_run);
    }

    struct output *out = &exposition->out;
    if (!exposition->is_headed)
        put_format(out, "# HELP %s %s\n# TYPE %s %s\n", exposition->name, exposition->help,
                   exposition->name, types[exposition->type]);
    exposition->is_headed = true;
    put_bytes(out, series->key);
    put_char(out, ' ');
    put_decimal(out, is_time ? value / NS_PER_S : value);
    if (is_time)
        put_format(out, ".%09" PRIu64, value % NS_PER_S);
    put_char(out, '\n');
}

void expose(struct exposition *exposition, const struct label *labels, uint64_t value)
{
    put_sample(exposition, "", labels, value, strstr(exposition->name, "_seconds") != nullptr);
}

void expose_lengths(struct exposition *exposition, struct label label,
                    const struct lengths *lengths)
{
    const struct distribution *all = &lengths->distribution;
    uint64_t count = 0;
    for (size_t i = 0; i < LENGTH_BOUND_COUNT; i++) {
        g_autofree char *bound = g_strdup_printf("%g", (double)LENGTH_BOUNDS_NS[i] / NS_PER_S);
        count += lengths->counts[i];
        put_sample(exposition, "_bucket", LABELS(label, {"le", bytes_of(bound)}), count, false);
    }
    put_sample(exposition, "_bucket", LABELS(label, {"le", bytes_of("+Inf")}), all->count, false);
    put_sample(exposition, "_sum", LABELS(label), all->total, true);
    put_sample(exposition, "_count", LABELS(label), all->count, false);
}

static void forget_old_series(struct exposition *exposition)
{
    struct named_table old = exposition->series;
    exposition->series = named_table_new(sizeof(struct series), nullptr);
    for (guint i = 0; i < old.items->len; i++) {
        const struct series *series = old.items->pdata[i];
        if (series->page != exposition->page)
            continue;
        struct series *kept = named_table_get(&exposition->series, series->key);
        kept->earlier_runs = series->earlier_runs;
        kept->this_run = series->this_run;
    }
    named_table_free(&old);
}

GBytes *exposition_take_page(struct exposition *exposition)
{
    if (exposition->series.items->len > MOST_SERIES)
        forget_old_series(exposition);
    exposition->page++;
    struct evl_bytes text = output_bytes(&exposition->out);
    exposition->out.at = exposition->out.start;
    return g_bytes_new(text.data, text.size);
}
