#include "demo/script.h"

void script_post(struct draft *draft, struct stamp stamp, struct fields *fields)
{
    fields->count = evl_schema_current_fields(evl_schema_of(fields->id));
    draft_compose(draft, fields, stamp);
}

struct draft script_begin(struct output *out, const char *name, uint16_t caps)
{
    enum evl_id ids[EVL_ID_COUNT];
    size_t count = 0;
    for (unsigned id = 0; id < EVL_UNKNOWN; id++) {
        if (evl_schema_of(id) && evl_schema_is_current(evl_schema_of(id)))
            ids[count++] = (enum evl_id)id;
    }
    struct draft draft = draft_begin(out, catalogue_of_logs(nullptr, 0, ids, count));
    POST(&draft, 0, EVL_NO_CAP, CAPSET_CREATE, N(0), N(EVL_CAPSET_OS_PROCESS));
    POST(&draft, 0, EVL_NO_CAP, RTS_IDENTIFIER, N(0), TEXT("evlog demo"));
    POST(&draft, 0, EVL_NO_CAP, PROGRAM_ARGS, N(0),
         {.bytes = {(const uint8_t *)name, strlen(name) + 1}});
    for (uint16_t cap = 0; cap < caps; cap++) {
        POST(&draft, 0, EVL_NO_CAP, CAP_CREATE, N(cap));
        POST(&draft, 0, EVL_NO_CAP, CAPSET_ASSIGN_CAP, N(0), N(cap));
    }
    return draft;
}

void script_end(struct draft *draft, uint64_t time_ns, uint16_t caps)
{
    for (uint16_t cap = 0; cap < caps; cap++)
        POST(draft, time_ns, EVL_NO_CAP, CAP_DELETE, N(cap));
    draft_end(draft);
}

void script_run(struct draft *draft, uint16_t cap, uint32_t thread, struct range range,
                enum evl_stop_status status)
{
    POST(draft, range.from_ns, cap, RUN_THREAD, N(thread));
    POST(draft, range.to_ns, cap, STOP_THREAD, N(thread), N(status));
}
