/* Writing a made-up log, with the times that its author chooses. */
#pragma once

#include "edit/draft.h"

/* A field's value. */
#define N(value) {.number = (value)}
#define TEXT(string) {.bytes = bytes_of(string)}

/* Add an event by its constant, with N() or TEXT() for each of its first fields. */
#define POST(draft, time_ns, cap, CONSTANT, ...)                                                   \
    script_post(draft, (struct stamp){time_ns, cap},                                               \
                &(struct fields){EVL_##CONSTANT __VA_OPT__(, .values = {__VA_ARGS__})})

void script_post(struct draft *draft, struct stamp stamp, struct fields *fields);

/* A log that has begun, at time 0, as a program of this name would. */
struct draft script_begin(struct output *out, const char *name, uint16_t caps);

/* The caps shut down, and the log ends. */
void script_end(struct draft *draft, uint64_t time_ns, uint16_t caps);

/* A thread runs, and then stops for this reason. */
void script_run(struct draft *draft, uint16_t cap, uint32_t thread, struct range range,
                enum evl_stop_status status);
