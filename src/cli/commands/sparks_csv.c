#include "cli/selecting.h"
#include "cli/terminal.h"

static void put_spark(void *out, const struct spark *spark)
{
    uint64_t idle_ns = spark->end_ns - spark->start_ns - spark->running_ns;
    const uint64_t fields[] = {spark->start_ns, spark->end_ns, idle_ns, spark->running_ns};
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        put_decimal(out, fields[i]);
        put_char(out, i + 1 < COUNT_OF(fields) ? ',' : '\n');
    }
}

static enum exit_code run(const struct arguments *arguments)
{
    static const struct observer observer = {.spark = put_spark};
    struct range range;
    struct log *log = open_range(arguments, last_operand(arguments), &range);
    log->hides_progress = stdout_is_terminal();
    struct output out = output_to_stdout();
    put_string(&out, "started,finished,idle,duration\n");

    struct model *model = log_new_model(log, range);
    model->reads_to_end = true;
    model_observe(model, &observer, &out);
    log_run_model(log, model);
    output_close(&out);
    if (!model_has(model, EVL_CREATE_SPARK_THREAD))
        print_warning("%s has no spark threads\nIf the program makes sparks, run it with: "
                      "+RTS -lf -N -RTS",
                      log->name);
    model_free(model);
    return log_close(log);
}

const struct command SPARKS_CSV_COMMAND = {
    .name = "sparks-csv",
    .operands = "FILE",
    .fewest_operands = 1,
    .most_operands = 1,
    .purpose = "Print the start, end, idle time and duration of each spark",
    .details = "Times are in nanoseconds. It needs a log made with +RTS -lf.",
    .examples = "evlog sparks-csv app.eventlog > sparks.csv",
    .options = OPTIONS(RANGE_OPTIONS),
    .run = run,
};
