/* Any bytes as a .hp heap profile. */
#include "harness.h"

void fuzz(struct evl_bytes input)
{
    write_input(input);
    if (!gave_results(run_line("heap in")))
        return;
    run_line("heap --sort fit --bands 2 --json in");
    run_line("heap --by module --at 1s --csv in");
    run_line("heap -o out.svg in");
    run_line("export --format folded in");
}
