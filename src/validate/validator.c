#include "validate/validator.h"

#include "log/gaps.h"
#include "log/passes.h"
#include "render/event_text.h"
#include "support/units.h"

#include <inttypes.h>

const struct machine *const MACHINES[MACHINE_COUNT] = {
    &THREADS_MACHINE,   &THREAD_POOL_MACHINE, &THREAD_RUN_MACHINE,
    &TASK_POOL_MACHINE, &TASKS_MACHINE,       &SPARKS_MACHINE,
};

/* Which events a log may lack. */
struct gaps {
    bool at_start;          /* it begins in mid-run */
    bool in_some_caps;      /* it is cut short, or its runtime has another life cycle */
    bool anywhere;          /* it is damaged, or logging was off for a while */
    uint32_t first_created; /* threads below this id are older than the log */
};

struct validator validator_new(const struct machine *machine)
{
    return (struct validator){.machine = machine,
                              .ids = id_set_of(machine->ids, machine->id_count)};
}

void validator_free(struct validator *validator)
{
    machine_state_free(&validator->state);
    g_free((void *)validator->event.payload);
}

static struct gaps gaps_of(const struct log *log, struct range range)
{
    unsigned known = log_gaps(log);
    const struct evl_id_set *ids = &log->index.ids;
    return (struct gaps){
        .at_start = !has_start_up(ids) || range.from_ns > log->index.earliest_ns,
        .in_some_caps =
            (known & (GAP_AT_END | GAP_IN_LIVES)) || evl_id_set_has_class(ids, EVL_CLASS_MERCURY),
        .anywhere = known & GAP_INSIDE,
        .first_created = UINT32_MAX,
    };
}

static bool is_excused(const struct gaps *gaps, struct fault fault, const struct evl_event *event)
{
    if (gaps->anywhere || (gaps->in_some_caps && fault.kind != FAULT_ON_CAP))
        return true;
    bool is_of_task = evl_schema_of(event->id)->home == EVL_HOME_GLOBAL;
    return gaps->at_start && fault.kind == FAULT_UNSEEN &&
           (is_of_task || thread_of(event) < gaps->first_created);
}

static void step(struct validator *validator, const struct gaps *gaps,
                 const struct evl_event *event)
{
    const struct machine *machine = validator->machine;
    struct fault fault = machine->check(&validator->state, event);
    validator->checked++;
    validator->has_key_event |= event->id == machine->key_id;
    if (UNLIKELY(fault.kind != FAULT_NONE) && !is_excused(gaps, fault, event)) {
        validator->fault = fault;
        validator->event = *event;
        validator->event.payload = bytes_copy((struct evl_bytes){event->payload, event->size}).data;
        validator->ids = (struct evl_id_set){};
        return;
    }
    validator->excused += fault.kind != FAULT_NONE;
    machine->apply(&validator->state, event);
    if (validator->on_step)
        validator->on_step(validator->context, validator, event);
}

void validate_log(struct log *log, struct range range, struct validator *validators, size_t count)
{
    struct gaps gaps = gaps_of(log, range);
    struct evl_selection selection = {.from_ns = range.from_ns, .to_ns = range.to_ns};
    if (gaps.at_start)
        evl_id_set_add(&selection.ids, EVL_CREATE_THREAD);
    for (size_t i = 0; i < count; i++)
        evl_id_set_add_all(&selection.ids, &validators[i].ids);

    struct pass pass = pass_begin(log, selection);
    for (const struct evl_event *event;
         (event = pass_next(&pass)) && range_has(range, event->time_ns);) {
        if (event->id == EVL_CREATE_THREAD && gaps.first_created == UINT32_MAX)
            gaps.first_created = thread_of(event);
        for (struct validator *validator = validators; validator < validators + count;
             validator++) {
            if (evl_id_set_has(&validator->ids, event->id))
                step(validator, &gaps, event);
        }
    }
    pass_end(&pass);
}

static char *fault_text(const struct validator *validator)
{
    const struct evl_event *event = &validator->event;
    struct event_printer *printer = event_printer_new((struct event_style){});
    struct output out = output_to_memory();
    put_format(&out, "at time %" PRIu64 " (%s), byte %" PRIu64 ": \"", event->time_ns,
               format_moment(event->time_ns).text, event->offset);
    put_event_text(printer, &out, event);
    put_format(&out, "\", but %s", validator->fault.why);
    event_printer_free(printer);
    return output_to_string(&out);
}

static char *lack_text(const struct validator *validator)
{
    const struct evl_schema *schema = evl_schema_of(validator->machine->key_id);
    return g_strdup_printf("no %s events (needs %s)", schema->name,
                           evl_class_info(schema->event_class)->recorded_by);
}

static char *excuse_text(const struct validator *validator)
{
    return g_strdup_printf("%s event(s) could not be checked, as the log lacks what came before",
                           format_count(validator->excused).text);
}

void validator_explain(const struct validator *validator, const struct log *log)
{
    const char *name = validator->machine->name;
    g_autofree char *text = nullptr;
    if (validator_has_failed(validator)) {
        text = fault_text(validator);
        uint64_t time_ns = validator->event.time_ns;
        print_error("%s is invalid (%s) %s\nSee what led to it with: evlog show --from %" PRIu64
                    "ns --to %" PRIu64 "ns FILE",
                    log->name, name, text, sub_capped(time_ns, NS_PER_MS), add_capped(time_ns, 1));
    } else if (!validator->has_key_event) {
        text = lack_text(validator);
        print_warning("%s: %s has nothing to check: %s", log->name, name, text);
    } else if (validator->excused > 0) {
        text = excuse_text(validator);
        print_warning("%s: %s: %s", log->name, name, text);
    }
}

static void add_check(struct table *table, const char *name, const char *result,
                      struct cell checked, const char *detail)
{
    ADD_CELLS(table, string_cell(name), string_cell(result), checked, string_cell(detail));
}

static void add_validator(struct table *table, const struct validator *validator)
{
    const struct machine *machine = validator->machine;
    struct cell checked = count_cell(validator->checked);
    g_autofree char *detail = nullptr;
    if (validator_has_failed(validator)) {
        detail = fault_text(validator);
        add_check(table, machine->name, "failed", checked, detail);
    } else if (!validator->has_key_event) {
        detail = lack_text(validator);
        add_check(table, machine->name, "nothing to check", known_if(false, checked), detail);
    } else {
        detail = validator->excused > 0 ? excuse_text(validator) : g_strdup(machine->subject);
        add_check(table, machine->name, "passed", checked, detail);
    }
}

bool validation_report(const struct validator *validators, size_t count,
                       const struct evl_health *health, struct report *report)
{
    bool is_valid = health->complete;
    for (size_t i = 0; i < count; i++)
        is_valid &= !validator_has_failed(&validators[i]);
    record_add(report_add_record(report, nullptr, nullptr), "valid", nullptr, flag_cell(is_valid));

    struct table *table = report_add_table(report, "checks", is_valid ? "Valid" : "Invalid");
    ADD_COLUMNS(table, {"check", "Check"}, {"result", "Result"}, {"events", "Events"},
                {"detail", "Detail"});
    if (health->damaged_places == 0)
        add_check(table, "framing", "passed", count_cell(health->events),
                  "Each event is declared, and fits its block");
    else
        add_check(
            table, "framing", "failed", count_cell(health->events),
            report_format(report, "%s damaged bytes", format_count(health->damaged_bytes).text));
    struct cell no_count = known_if(false, count_cell(0));
    if (health->complete)
        add_check(table, "complete", "passed", no_count, "The log reaches its end marker");
    else
        add_check(table, "complete", "failed", no_count,
                  report_format(report, "Events are missing from byte %" PRIu64,
                                health->problems[0].offset));
    for (size_t i = 0; i < count; i++)
        add_validator(table, &validators[i]);
    return is_valid;
}
