/*
 * What the writer tells its caller: the last error of each thread, and the events that were lost.
 */
#pragma once

#include "base/error.h"

#include <evlog/writer.h>

/* This thread's error, cleared, for evl_fail(). */
struct evl_error *evl_new_error(void);

void evl_count_loss(enum evl_loss reason, uint64_t events);

/* The sink has refused some bytes. `error_number` is 0 if it gave no reason. */
void evl_note_refusal(int error_number);

void evl_forget_losses(void);

/* EVL_OK, or EVL_ERROR_LOSS with a line that says what was lost. */
enum evl_status evl_loss_status(void);
