#include "export/censuses.h"

#include "analysis/heap_report.h"

struct heap_profile *read_named_bands(const struct input *input, const uint64_t *at_ns,
                                      struct census_extent *extent)
{
    struct log *log = input->log;
    struct censuses *censuses = censuses_of_log(log);
    *extent = at_ns ? find_census_at(log, censuses, *at_ns)
                    : find_censuses(log, censuses, input->filter.range);
    struct report *report = report_new();
    note_dropped_censuses(censuses, report);
    input_warn_of_notes(input, report);
    report_free(report);
    if (extent->count == 0) {
        censuses_free(censuses);
        return nullptr;
    }
    struct heap_profile *profile = read_heap_profile(log, censuses, *extent);
    choose_bands(log, profile, *extent, (struct band_choice){});
    return profile;
}
