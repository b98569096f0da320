/* Machines run over a log. A fault that the log's missing events can explain does not count. */
#pragma once

#include "analysis/report.h"
#include "log/log.h"
#include "validate/machine.h"

enum { MACHINE_COUNT = 6 };

extern const struct machine *const MACHINES[MACHINE_COUNT];

struct validator {
    const struct machine *machine;
    struct machine_state state;
    struct evl_id_set ids;
    uint64_t checked, excused;
    bool has_key_event;

    /* The first fault, at which the machine stops. The event's payload is a copy. */
    struct fault fault;
    struct evl_event event;

    /* If set, it is called after each event that was accepted. */
    void (*on_step)(void *context, const struct validator *validator,
                    const struct evl_event *event);
    void *context;
};

struct validator validator_new(const struct machine *machine);
void validator_free(struct validator *validator);

/* Run them all in one pass over a sorted log. */
void validate_log(struct log *log, struct range range, struct validator *validators, size_t count);

static inline bool validator_has_failed(const struct validator *validator)
{
    return validator->fault.kind != FAULT_NONE;
}

/* Say on stderr why it failed, or that it had nothing to check, or what it could not check. */
void validator_explain(const struct validator *validator, const struct log *log);

/* The verdict on a log's framing and completeness, and that of each validator. */
bool validation_report(const struct validator *validators, size_t count,
                       const struct evl_health *health, struct report *report);
