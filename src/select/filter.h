/* The events that --from, --to, --type, --cap, --thread and --grep let through. */
#pragma once

#include "log/log.h"
#include "render/event_text.h"
#include "select/labels.h"
#include "select/pattern.h"

/* A null member lets everything through. The filter owns the others. */
struct filter {
    struct range range;
    struct evl_id_set ids;
    bool names_types;    /* if not, `ids` has them all */
    GHashTable *caps;    /* a set of id_key() */
    GHashTable *threads; /* the same; see model_subject() */
    struct pattern *pattern;
};

void filter_free(struct filter *filter);

static inline bool filter_has_cap(const struct filter *filter, uint64_t cap)
{
    return !filter->caps || g_hash_table_contains(filter->caps, id_key(cap));
}

static inline bool filter_has_thread(const struct filter *filter, uint64_t thread)
{
    return !filter->threads || g_hash_table_contains(filter->threads, id_key(thread));
}

/* A pass that gives only what a filter lets through. */
struct filtered_pass {
    const struct filter *filter;
    struct pass pass;
    struct evl_selection wanted;
    bool tests_each_event;

    struct model *model;   /* null unless threads are followed */
    struct labels *labels; /* may be null */
    const struct event_printer *printer;
    struct output text;

    /* Of the event that was given last, if threads are followed. */
    const struct evl_event *event;
    bool has_subject;
    uint32_t subject;
};

/* `printer` makes the text that the pattern sees. `labels` may be null; the pass advances it. */
struct filtered_pass filtered_pass_begin(struct log *log, const struct filter *filter,
                                         const struct event_printer *printer, struct labels *labels,
                                         bool wants_subjects);
void filtered_pass_end(struct filtered_pass *pass);

const struct evl_event *filtered_pass_search(struct filtered_pass *pass);

/* Null at the end. */
static inline const struct evl_event *filtered_pass_next(struct filtered_pass *pass)
{
    return pass->tests_each_event ? filtered_pass_search(pass) : pass_next(&pass->pass);
}
