#include "live/checkup.h"

#include "support/units.h"

static constexpr uint64_t FIRST_PERIOD_NS = NS_PER_S;
static constexpr uint64_t LONGEST_PERIOD_NS = 300 * NS_PER_S;

/*
 * The rules cost as much as all the rest, and a reader that falls behind holds up its program. So
 * in a flood of events, each period is followed by a rest.
 */
static constexpr uint64_t FLOOD_EVENTS = 250'000;
static constexpr uint64_t FLOOD_EVENTS_PER_US = 3;
static constexpr uint64_t PERIODS_OF_REST = 4;

struct checkup checkup_new(const struct scene *scene, const struct evl_health *health,
                           const struct sites *sites)
{
    return (struct checkup){scene, sites, {.health = health}, FIRST_PERIOD_NS};
}

static void drop_period(struct checkup *checkup)
{
    g_clear_pointer(&checkup->diagnosis, DIAGNOSIS_ANALYSIS.free);
    g_clear_pointer(&checkup->model, model_free);
}

void checkup_free(struct checkup *checkup)
{
    drop_period(checkup);
    g_clear_pointer(&checkup->verdict, report_free);
}

static void begin_period(struct checkup *checkup, struct range period, const struct model *labelled)
{
    checkup->model = scene_new_model(checkup->scene, period);
    checkup->diagnosis = DIAGNOSIS_ANALYSIS.start(checkup->model, &checkup->options);
    checkup->lacks_caps = false;
    checkup->events = 0;
    checkup->began_us = g_get_monotonic_time();
    checkup->next_length_ns = min_u64(2 * checkup->next_length_ns, LONGEST_PERIOD_NS);
    tell_of_labels(checkup->model, labelled);
}

static void define_sites(struct sites *wanted, const struct sites *known)
{
    for (guint i = 0; i < wanted->all->len; i++) {
        struct site *site = wanted->all->pdata[i];
        const struct site *defined =
            g_hash_table_lookup(known->by_id[site->kind], id_key(site->id));
        if (defined && !site->is_defined)
            memcpy(site->fields, defined->fields, sizeof site->fields);
    }
}

static void end_period(struct checkup *checkup)
{
    struct model *model = checkup->model;
    checkup->judged = model->outline.span;
    /* Only the last period holds the program's exit. */
    model->outline.is_complete &= checkup->judged.to_ns >= checkup->scene->outline.span.to_ns;
    model_finish(model);
    /* With no cap known to be recorded, the rules do not take silence for idleness. */
    if (checkup->lacks_caps) {
        model->outline.is_complete = false;
        model->outline.cap_count = 0;
    }
    g_clear_pointer(&checkup->verdict, report_free);
    checkup->verdict = report_new();
    define_sites(DIAGNOSIS_ANALYSIS.sites(checkup->diagnosis), checkup->sites);
    DIAGNOSIS_ANALYSIS.report(checkup->diagnosis, checkup->verdict);
    drop_period(checkup);

    uint64_t took_us = (uint64_t)(g_get_monotonic_time() - checkup->began_us);
    if (checkup->events > max_u64(FLOOD_EVENTS, took_us * FLOOD_EVENTS_PER_US))
        checkup->rest_until_ns = add_capped(checkup->judged.to_ns,
                                            scaled(range_length(checkup->judged), PERIODS_OF_REST));
}

/* Empty for the last moments of a run, which would say less than the verdict before them. */
static struct range next_period(const struct checkup *checkup, uint64_t from_ns,
                                uint64_t frontier_ns)
{
    if (frontier_ns < UINT64_MAX)
        return (struct range){
            from_ns, max_u64(add_capped(from_ns, checkup->next_length_ns), frontier_ns - 1)};
    struct range rest = {from_ns, checkup->scene->outline.span.to_ns};
    return range_length(rest) >= range_length(checkup->judged) / 2 ? rest : (struct range){};
}

void checkup_take(struct checkup *checkup, const struct evl_event *events, size_t count,
                  uint64_t frontier_ns, const struct model *labelled)
{
    while (count > 0) {
        if (!checkup->model) {
            if (events->time_ns < checkup->rest_until_ns)
                return;
            struct range period = next_period(checkup, events->time_ns, frontier_ns);
            if (range_length(period) == 0)
                return;
            begin_period(checkup, period, labelled);
        }
        size_t inside = count;
        while (inside > 0 && events[inside - 1].time_ns > checkup->model->outline.span.to_ns)
            inside--;
        scene_update_model(checkup->scene, checkup->model);
        model_feed(checkup->model, events, inside);
        checkup->events += inside;
        if (inside < count)
            end_period(checkup);
        events += inside;
        count -= inside;
    }
}

void checkup_reach(struct checkup *checkup, uint64_t time_ns)
{
    if (checkup->model && time_ns >= checkup->model->outline.span.to_ns)
        end_period(checkup);
}
