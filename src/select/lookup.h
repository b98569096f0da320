/* Finding in a sorted log what the user has named: a marker's time, or the threads with a label. */
#pragma once

#include "log/log.h"

/*
 * The time of the first marker from `from_ns` on that has this text or, failing that, starts with
 * it. If there is none, the program ends with a message.
 */
uint64_t find_marker(struct log *log, const char *text, uint64_t from_ns);

/*
 * The set of ids, as id_key(), of the threads that `names` gives by id, label or group. The array
 * ends with null. A label that no thread has ends the program with a message.
 */
[[nodiscard]] GHashTable *find_threads(struct log *log, const char *const *names);
