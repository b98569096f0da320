/*
 * Findings for a run that goes on. The rules judge a finished stretch of time, so the run is cut
 * into periods, and each is diagnosed as a log of its own. They double in length, up to a limit.
 */
#pragma once

#include "analysis/analysis.h"
#include "live/scene.h"

struct checkup {
    const struct scene *scene;
    const struct sites *sites; /* all that the run has defined */
    struct analysis_options options;
    uint64_t next_length_ns;

    struct model *model; /* of the period that is under way, or null */
    void *diagnosis;
    uint64_t events;
    int64_t began_us;
    bool lacks_caps; /* some cap was not heard from, at some time in it */

    struct report *verdict; /* of the last period that ended, or null */
    struct range judged;
    uint64_t rest_until_ns;
};

struct checkup checkup_new(const struct scene *scene, const struct evl_health *health,
                           const struct sites *sites);
void checkup_free(struct checkup *checkup);

/*
 * Events in time order, from a release that goes up to `frontier_ns`; UINT64_MAX is the last one.
 * `labelled` is a model that knows the threads' labels.
 */
void checkup_take(struct checkup *checkup, const struct evl_event *events, size_t count,
                  uint64_t frontier_ns, const struct model *labelled);

/* Everything before this time has been taken. */
void checkup_reach(struct checkup *checkup, uint64_t time_ns);
