#include "export/relation.h"

#include "export/tables/events.h"

const struct relation *const *all_relations(void)
{
    /* A data set writes them in this order, so a log's row in `logs` means that it is all there. */
    static const struct relation *relations[] = {
        nullptr,
        &THREADS_RELATION,
        &THREAD_STATES_RELATION,
        &CAP_STATES_RELATION,
        &COLLECTIONS_RELATION,
        &SYNC_PAUSES_RELATION,
        &HEAP_SIZES_RELATION,
        &SPARKS_RELATION,
        &SPARK_COUNTS_RELATION,
        &SPANS_RELATION,
        &HEAP_SAMPLES_RELATION,
        &PROFILE_SAMPLES_RELATION,
        &LOGS_RELATION,
        nullptr,
    };
    relations[0] = events_relation();
    return relations;
}

int relation_column(const struct relation *relation, const char *name)
{
    for (size_t i = 0; i < relation->attribute_count; i++) {
        if (strcmp(relation->attributes[i].name, name) == 0)
            return (int)i;
    }
    return NO_COLUMN;
}

void relation_names(const struct relation *relation, const char *names[MOST_ATTRIBUTES])
{
    for (size_t i = 0; i < relation->attribute_count; i++)
        names[i] = relation->attributes[i].name;
}
