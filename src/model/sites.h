/*
 * The places in a program that profiles point to: cost centres, info tables and named stack frames.
 *
 * A log can define a million info tables and use a few. So samples ask for their sites by id, and
 * a later pass, log_define_sites(), fills in only those.
 */
#pragma once

#include "model/facts.h"

enum site_kind : uint8_t {
    SITE_COST_CENTRE,
    SITE_INFO_TABLE,
    SITE_ANNOTATION, /* a frame that ghc-stack-profiler names by a string */
    SITE_KIND_COUNT,
};

enum site_field : uint8_t {
    SITE_NAME,
    SITE_CLOSURE_TYPE,
    SITE_TYPE,
    SITE_BINDING, /* the source-level definition that an info table's code is in */
    SITE_MODULE,
    SITE_LOCATION,
    SITE_FIELD_COUNT,
};

struct site {
    enum site_kind kind;
    bool is_defined; /* until it is, its name is its raw id */
    uint32_t index;  /* among all the sites, in the order of their first use */
    uint64_t id;
    struct evl_bytes fields[SITE_FIELD_COUNT]; /* null where the log does not say */
};

struct sites {
    GHashTable *by_id[SITE_KIND_COUNT];
    GPtrArray *all;
    GStringChunk *texts;
    struct site *root; /* MAIN, which every cost-centre stack starts from and none lists */
};

[[nodiscard]] struct sites *sites_new(void);
void sites_free(struct sites *sites);

/* The site with this id, defined or not. It lasts as long as `sites`. */
struct site *sites_get(struct sites *sites, enum site_kind kind, uint64_t id);

/* A site that no id finds. `id` only gives it its raw name. */
struct site *sites_add(struct sites *sites, enum site_kind kind, uint64_t id);

/* The text is copied. An empty one changes nothing. */
void site_set(struct sites *sites, struct site *site, enum site_field field, struct evl_bytes text);

/* The ids of the events that could define the sites asked for so far. */
struct evl_id_set sites_wanted_ids(const struct sites *sites);

/* Take in one of those events. */
void sites_define(struct sites *sites, const struct evl_event *event);

/* Whether it is one of the runtime's own cost centres, such as GC or IDLE. MAIN is not. */
bool site_is_built_in(const struct site *site);

/* A location without its folders, which the module repeats: Map.hs:12:1-30. */
struct evl_bytes site_short_location(const struct site *site);
