/* USDT probes, with the provider, names and arguments of GHC's runtime. */
#pragma once

#include <evlog/writer.h>

void evl_fire_probe(uint16_t cap, enum evl_id id, const struct evl_value *values);
