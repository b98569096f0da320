/* Files and folders that are removed when the program ends, by an error or a signal too. */
#pragma once

/*
 * Call it before making the thing. `path` is not copied, so mkstemp() may still fill it in. A
 * folder is removed only if it is empty.
 */
void add_temporary(const char *path);

/* It takes the same pointer. */
void forget_temporary(const char *path);
