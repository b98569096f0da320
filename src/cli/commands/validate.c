/* validate, simulate and profile: three ways to print what a machine does. */
#include "cli/results.h"
#include "cli/selecting.h"
#include "cli/terminal.h"
#include "validate/notation.h"
#include "validate/validator.h"

enum verb : uint8_t { VALIDATE, SIMULATE, PROFILE };

struct trace {
    struct output out;
    const struct machine *machine;
};

static const struct machine *machine_named(const char *name, enum verb verb)
{
    const struct machine *machines[MACHINE_COUNT];
    const char *names[MACHINE_COUNT + 1] = {};
    size_t count = 0;
    for (size_t i = 0; i < MACHINE_COUNT; i++) {
        if (verb != PROFILE || MACHINES[i]->put_thread_state) {
            machines[count] = MACHINES[i];
            names[count++] = MACHINES[i]->name;
        }
    }
    return machines[choose("machine", name, names)];
}

static void put_step(void *context, const struct validator *validator,
                     const struct evl_event *event)
{
    struct output *out = &((struct trace *)context)->out;
    put_char(out, '(');
    validator->machine->put_state(out, &validator->state);
    put_char(out, ',');
    put_haskell_event(out, event);
    put_string(out, ")\n");
}

static void put_move(void *context, uint32_t thread, struct state_entry left, uint64_t now_ns)
{
    struct trace *trace = context;
    struct output *out = &trace->out;
    put_char(out, '(');
    put_decimal(out, thread);
    put_string(out, ",(");
    trace->machine->put_thread_state(out, left.value);
    put_char(out, ',');
    put_decimal(out, left.since_ns);
    put_char(out, ',');
    put_decimal(out, now_ns - left.since_ns);
    put_string(out, "))\n");
}

static void put_verdict(struct output *out, const struct validator *validator)
{
    bool has_failed = validator_has_failed(validator);
    put_string(out, has_failed ? "Invalid event log:\nState:\n" : "Valid event log: ");
    if (validator->machine == &THREADS_MACHINE)
        put_thread_tables(out, &validator->state);
    else
        validator->machine->put_state(out, &validator->state);
    if (has_failed) {
        put_string(out, "\nInput:\n");
        put_haskell_event(out, &validator->event);
    }
    put_char(out, '\n');
}

static void put_trace_end(struct trace *trace, const struct validator *validator)
{
    put_string(&trace->out, validator_has_failed(validator) ? "\nInvalid:\n" : "\nValid.\n");
    if (validator_has_failed(validator))
        put_step(trace, validator, &validator->event);
}

static enum exit_code run_machine(const struct arguments *arguments, enum verb verb)
{
    const struct machine *machine = machine_named(arguments->operands[0], verb);
    struct range range;
    struct log *log = open_range(arguments, last_operand(arguments), &range);
    log->hides_progress = verb != VALIDATE && stdout_is_terminal();

    struct trace trace = {output_to_pager(), machine};
    struct validator validator = validator_new(machine);
    validator.context = validator.state.context = &trace;
    validator.on_step = verb == SIMULATE ? put_step : nullptr;
    validator.state.on_move = verb == PROFILE ? put_move : nullptr;
    put_string(&trace.out, verb == VALIDATE ? "" : "Trace:\n");
    validate_log(log, range, &validator, 1);
    if (verb == VALIDATE)
        put_verdict(&trace.out, &validator);
    else
        put_trace_end(&trace, &validator);
    close_pager(&trace.out);

    validator_explain(&validator, log);
    bool has_failed = validator_has_failed(&validator);
    validator_free(&validator);
    enum exit_code code = log_close(log);
    return has_failed ? EXIT_FAILED : code;
}

static enum exit_code run_all(const struct arguments *arguments)
{
    struct results results = results_wanted(arguments, "checks");
    struct range range;
    struct log *log = open_range(arguments, last_operand(arguments), &range);
    struct validator validators[MACHINE_COUNT];
    for (size_t i = 0; i < MACHINE_COUNT; i++)
        validators[i] = validator_new(MACHINES[i]);
    validate_log(log, range, validators, MACHINE_COUNT);

    struct report *report = report_new();
    bool is_valid = validation_report(validators, MACHINE_COUNT, &log->scanner.health, report);
    print_results(results, report, page_report);
    report_free(report);
    for (size_t i = 0; i < MACHINE_COUNT; i++) {
        if (validator_has_failed(&validators[i]))
            validator_explain(&validators[i], log);
        validator_free(&validators[i]);
    }
    log_close(log);
    return is_valid ? EXIT_DONE : EXIT_FAILED;
}

static enum exit_code run_validate(const struct arguments *arguments)
{
    if (arguments->operand_count == 1)
        return run_all(arguments);
    if (has_option(arguments, &JSON_OPTION) || has_option(arguments, &CSV_OPTION) ||
        has_option(arguments, &TABLE_OPTION))
        fail_command(arguments->command, "one machine prints in the form of ghc-events only; "
                                         "leave the machine out for --json, --csv or --table");
    return run_machine(arguments, VALIDATE);
}

static enum exit_code run_simulate(const struct arguments *arguments)
{
    return run_machine(arguments, SIMULATE);
}

static enum exit_code run_profile(const struct arguments *arguments)
{
    return run_machine(arguments, PROFILE);
}

const struct command VALIDATE_COMMAND = {
    .name = "validate",
    .operands = "[MACHINE] FILE",
    .fewest_operands = 1,
    .most_operands = 2,
    .purpose = "Check that a log is whole and consistent",
    .details = "It checks the framing, the end marker and all machines in one pass, and exits 1 if "
               "one says no.\nWith a MACHINE (threads, threadpool, threadrun, taskpool, tasks or "
               "sparks), it runs only that one, and prints what `ghc-events validate` does.",
    .examples = "evlog validate app.eventlog\n"
                "evlog validate threadrun app.eventlog",
    .options = OPTIONS(RANGE_OPTIONS, RESULT_OPTIONS),
    .run = run_validate,
};

const struct command SIMULATE_COMMAND = {
    .name = "simulate",
    .operands = "MACHINE FILE",
    .fewest_operands = 2,
    .most_operands = 2,
    .purpose = "Print a validator's state after each event",
    .details = "The output is that of `ghc-events simulate`. MACHINE is threads, threadpool, "
               "threadrun, taskpool, tasks or sparks. Each line has the whole state, so give a "
               "range on a log with many threads.",
    .examples = "evlog simulate threadrun --to 10ms app.eventlog",
    .options = OPTIONS(RANGE_OPTIONS),
    .run = run_simulate,
};

const struct command PROFILE_COMMAND = {
    .name = "profile",
    .operands = "threads|sparks FILE",
    .fewest_operands = 2,
    .most_operands = 2,
    .purpose = "Print each state that a thread leaves, as ghc-events does",
    .details = "A line has the thread, the state, its start and its length. As in ghc-events, a "
               "foreign call counts as queued and a pre-empted thread as stopped; `evlog threads` "
               "tells them apart.",
    .examples = "evlog profile threads app.eventlog",
    .options = OPTIONS(RANGE_OPTIONS),
    .run = run_profile,
};
