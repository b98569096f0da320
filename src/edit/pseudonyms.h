/*
 * Stand-ins for the texts of a log: one text always gets one name. They are dealt out in order, and
 * not hashed, so that guessing a text cannot confirm it.
 */
#pragma once

#include "support/containers.h"
#include "support/output.h"

struct pseudonyms {
    struct named_table texts;
    struct output name;
};

struct pseudonyms pseudonyms_new(void);
void pseudonyms_free(struct pseudonyms *pseudonyms);

/* Both append to `pseudonyms->name`. */
void put_pseudonym(struct pseudonyms *pseudonyms, struct evl_bytes text);

/* A message that starts or stops a span still does so, and still pairs with the other one. */
void put_message_pseudonym(struct pseudonyms *pseudonyms, struct evl_bytes message);
