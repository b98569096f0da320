/* Finding the censuses that the user means, and reading only those. */
#pragma once

#include "analysis/heap_profile.h"
#include "log/log.h"

/* Where some whole censuses are. The ranges mean nothing if there are none. */
struct census_extent {
    uint64_t count;
    struct range times; /* from the first one's time to the last one's */
    struct range logged;
};

[[nodiscard]] struct censuses *censuses_of_log(const struct log *log);

/* Those in a range. This also tells `censuses` the breakdown, and which ones are cut off. */
struct census_extent find_censuses(struct log *log, struct censuses *censuses, struct range range);

/* The one that is nearest to a time. */
struct census_extent find_census_at(struct log *log, struct censuses *censuses, uint64_t time_ns);

/* The profile of some censuses, with its sites defined. It takes over `censuses`. */
[[nodiscard]] struct heap_profile *read_heap_profile(struct log *log, struct censuses *censuses,
                                                     struct census_extent extent);

/* Name its bands. Regrouping them takes another pass. */
void choose_bands(struct log *log, struct heap_profile *profile, struct census_extent extent,
                  struct band_choice choice);

/* Tell the same censuses again, in terms of the chosen bands. */
void replay_censuses(struct log *log, struct heap_profile *profile, struct census_extent extent,
                     struct census_listener listener);
