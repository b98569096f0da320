/* The program refuses bad input by exiting, and a fuzz target has to outlive that. */
#pragma once

/*
 * What `work` returns, or what it passes to exit(). After an exit, this does what the system would:
 * it closes the files that `work` opened, and its memory is no leak.
 */
int survive_exit(int (*work)(void *state), void *state);
