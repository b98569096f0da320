/* Running a Haskell program so that it writes an eventlog. */
#pragma once

#include <glib.h>
#include <stdint.h>

/* What became of a program. */
struct outcome {
    int status;        /* as a shell gives it: the exit code, or 128 and the signal's number */
    int signal_number; /* that killed it, or 0 */
};

/*
 * Run `command` with more RTS flags, and wait for it. It prints to `output_fd`. Ctrl-C reaches
 * it from the terminal, and a request that we terminate is passed on. If it cannot be started,
 * this ends the program with a shell's 126 or 127.
 */
struct outcome launch(char *const *command, const GPtrArray *rts_flags, int output_fd);

enum runtime : uint8_t { RUNTIME_UNKNOWN, RUNTIME_CANNOT_LOG, RUNTIME_CAN_LOG };

/* What a program's file shows of its runtime, without running it. A script shows nothing. */
enum runtime runtime_of(const char *program);
