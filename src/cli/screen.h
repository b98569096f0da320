/* The whole terminal, as `top` uses it. It is given back however the program ends. */
#pragma once

#include "render/page.h"

/* Whether standard output can be such a screen. */
bool screen_is_possible(void);

/* Until it is closed, warnings are shown on it, and they are printed again afterwards. */
void screen_open(void);
void screen_close(void);

/* For a signal handler that is about to end the program. */
void screen_abandon(void);

/* The next key that was pressed, or 0. It does not wait. */
char screen_key(void);

/* Whether it needs drawing again: it was resized or resumed, or has a new warning. */
bool screen_is_stale(void);

/* `put_body` has `height` lines between the title and the last line, `keys`. */
void screen_draw(const char *title, const char *keys,
                 void (*put_body)(struct page *page, const struct report *report, size_t height),
                 const struct report *report);
