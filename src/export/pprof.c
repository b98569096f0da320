/*
 * pprof's protocol buffer. Messages that follow each other are read as one, with their lists
 * joined, so each frame and each stack is packed by itself and the whole is never in memory.
 */
#include "export/profile.h"
#include "support/units.h"

#include <pprof.pb-c.h>

enum { THE_MAPPING = 1 };

struct pprof {
    struct output *out;
    int64_t string_count;
};

static void put_part(struct pprof *pprof, const Pprof__Profile *part)
{
    char *at = output_room(pprof->out, pprof__profile__get_packed_size(part));
    pprof->out->at = at + pprof__profile__pack(part, (uint8_t *)at);
}

/* The result is its position in the table. */
static int64_t add_string(struct pprof *pprof, const char *string)
{
    Pprof__Profile part = PPROF__PROFILE__INIT;
    part.n_string_table = 1;
    part.string_table = (char **)&string;
    put_part(pprof, &part);
    return pprof->string_count++;
}

static int64_t signed_product(uint64_t a, uint64_t b)
{
    int64_t product;
    return ckd_mul(&product, a, b) ? INT64_MAX : product;
}

static Pprof__ValueType value_type(struct pprof *pprof, const char *name, const char *unit)
{
    Pprof__ValueType type = PPROF__VALUE_TYPE__INIT;
    type.type = add_string(pprof, name);
    type.unit = add_string(pprof, unit);
    return type;
}

/* A sample's second value, if the interval is known, is its time. */
static size_t value_count(const struct profile *profile)
{
    return profile->interval_ns > 0 ? 2 : 1;
}

static void put_head(struct pprof *pprof, const struct profile *profile)
{
    /* It says that the frames have names already, so pprof does not look for the program. */
    Pprof__Mapping mapping = PPROF__MAPPING__INIT;
    mapping.id = THE_MAPPING;
    mapping.filename = add_string(pprof, profile->program);
    mapping.has_functions = mapping.has_filenames = mapping.has_line_numbers = true;

    Pprof__ValueType weight = profile->hotspots ? value_type(pprof, "samples", "count")
                                                : value_type(pprof, "inuse_space", "bytes");
    Pprof__ValueType time = value_type(pprof, "cpu", "nanoseconds");
    g_autofree char *moment =
        g_strconcat("Census at ", format_moment(profile->census_ns).text, nullptr);
    int64_t comment = profile->hotspots ? 0 : add_string(pprof, moment);

    Pprof__Profile part = PPROF__PROFILE__INIT;
    part.n_mapping = 1;
    part.mapping = (Pprof__Mapping *[]){&mapping};
    part.n_sample_type = value_count(profile);
    part.sample_type = (Pprof__ValueType *[]){&weight, &time};
    part.period_type = profile->interval_ns > 0 ? &time : &weight;
    part.period = signed_product(1, max_u64(profile->interval_ns, 1));
    part.duration_nanos = signed_product(1, profile->duration_ns);
    part.n_comment = comment != 0;
    part.comment = &comment;
    put_part(pprof, &part);
}

/* Ids start at 1. A frame is one function, with one location in it. */
static void put_frame(struct pprof *pprof, const struct frame *frame, uint64_t id)
{
    Pprof__Function function = PPROF__FUNCTION__INIT;
    function.id = id;
    function.name = add_string(pprof, frame->name);
    function.filename = frame->file ? add_string(pprof, frame->file) : 0;
    function.start_line = (int64_t)frame->line;

    Pprof__Line line = PPROF__LINE__INIT;
    line.function_id = id;
    line.line = function.start_line;

    Pprof__Location location = PPROF__LOCATION__INIT;
    location.id = id;
    location.mapping_id = THE_MAPPING;
    location.n_line = 1;
    location.line = (Pprof__Line *[]){&line};

    Pprof__Profile part = PPROF__PROFILE__INIT;
    part.n_function = part.n_location = 1;
    part.function = (Pprof__Function *[]){&function};
    part.location = (Pprof__Location *[]){&location};
    put_part(pprof, &part);
}

static void put_sample(struct pprof *pprof, const struct profile *profile,
                       const struct profile_stack *stack)
{
    size_t depth = stack->frames->len;
    g_autofree uint64_t *ids = g_new(uint64_t, depth);
    for (size_t i = 0; i < depth; i++)
        ids[i] = stack_frame(stack, depth - 1 - i) + UINT64_C(1);

    Pprof__Sample sample = PPROF__SAMPLE__INIT;
    sample.n_location_id = depth;
    sample.location_id = ids;
    sample.n_value = value_count(profile);
    sample.value = (int64_t[]){signed_product(stack->weight, 1),
                               signed_product(stack->weight, profile->interval_ns)};

    Pprof__Profile part = PPROF__PROFILE__INIT;
    part.n_sample = 1;
    part.sample = (Pprof__Sample *[]){&sample};
    put_part(pprof, &part);
}

void write_pprof(struct output *out, const struct profile *profile, const struct input *)
{
    struct pprof pprof = {out};
    add_string(&pprof, "");
    put_head(&pprof, profile);
    for (guint i = 0; i < profile->frames->len; i++)
        put_frame(&pprof, profile_frame(profile, i), i + UINT64_C(1));
    for (guint i = 0; i < profile->stacks->len; i++) {
        if (profile_stack(profile, i)->weight > 0)
            put_sample(&pprof, profile, profile_stack(profile, i));
    }
}
