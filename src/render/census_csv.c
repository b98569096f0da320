#include "render/census_csv.h"

#include "support/text.h"

struct census_csv census_csv_begin(struct output *out)
{
    put_string(out, "time_ns,band,bytes\n");
    return (struct census_csv){out, output_to_memory(), g_array_new(false, false, sizeof(size_t))};
}

void census_csv_end(struct census_csv *csv)
{
    output_close(&csv->fields);
    g_array_unref(csv->field_ends);
}

void census_csv_add_band(struct census_csv *csv, struct evl_bytes name)
{
    put_char(&csv->fields, ',');
    put_csv_field(&csv->fields, name);
    put_char(&csv->fields, ',');
    size_t end = output_bytes(&csv->fields).size;
    g_array_append_val(csv->field_ends, end);
}

static struct evl_bytes field_of(const struct census_csv *csv, uint32_t band)
{
    size_t start = band > 0 ? g_array_index(csv->field_ends, size_t, band - 1) : 0;
    size_t end = g_array_index(csv->field_ends, size_t, band);
    return (struct evl_bytes){output_bytes(&csv->fields).data + start, end - start};
}

static void put_census(void *state, const struct census *census)
{
    const struct census_csv *csv = state;
    for (size_t i = 0; i < census->count; i++) {
        put_decimal(csv->out, census->time_ns);
        put_bytes(csv->out, field_of(csv, census->sizes[i].band));
        put_decimal(csv->out, census->sizes[i].bytes);
        put_char(csv->out, '\n');
    }
}

struct census_listener census_csv_listener(struct census_csv *csv)
{
    return (struct census_listener){put_census, csv};
}
