#include "cli/analysing.h"

static enum exit_code run(const struct arguments *arguments)
{
    if (has_option(arguments, &THREAD_OPTION))
        return run_analyses(arguments, "life",
                            ANALYSES(&THREADS_ANALYSIS, &WAITS_ANALYSIS, &LIFE_ANALYSIS),
                            page_report);
    return run_analyses(arguments, "threads", ANALYSES(&THREADS_ANALYSIS, &WAITS_ANALYSIS),
                        page_report);
}

const struct command THREADS_COMMAND = {
    .name = "threads",
    .operands = "FILE",
    .fewest_operands = 1,
    .most_operands = 1,
    .purpose = "Show where each thread's time went, and who waited for whom",
    .details = "Threads are also grouped by label, with numbers folded: request-17 and request-18 "
               "are request-#. With --thread, it prints that thread's life.",
    .examples = "evlog threads app.eventlog\n"
                "evlog threads --thread worker-3 --from 1s --to 1.1s app.eventlog\n"
                "evlog threads --csv --table groups app.eventlog",
    .options = OPTIONS(ANALYSIS_OPTIONS, &THREAD_OPTION, &TOP_OPTION),
    .run = run,
};
